// Gross and Hu, with the coattention of Xiong et al. (2016) in place of BiDAF.
(import '../downsampled_bidaf.jsonnet') + {
  model+: { attention: { type: 'coattention' } },
}
