// Gross and Hu, section 4.5: ELU in place of ReLU in the downsampling layers.
(import '../downsampled_bidaf.jsonnet') + {
  activation:: 'elu',
}
