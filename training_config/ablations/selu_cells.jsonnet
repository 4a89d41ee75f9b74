// Gross and Hu, section 7.1: SELU inside the recurrent cells too.
(import 'selu.jsonnet') + {
  cell:: { type: 'custom_gru', activation: 'selu' },
}
