// Gross and Hu, section 5.
(import '../downsampled_bidaf.jsonnet') + {
  model+: { modeling_layer: $.downsampling },
}
