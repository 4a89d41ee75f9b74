// Gross and Hu, section 4.5: SELU in place of ReLU in the downsampling layers.
(import '../downsampled_bidaf.jsonnet') + {
  activation:: 'selu',
}
