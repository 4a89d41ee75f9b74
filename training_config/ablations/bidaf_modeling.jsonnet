// Dhoot and Gupta, Table 1: IR-BiDAF without its reasoning rounds.
(import '../ir_bidaf.jsonnet') + {
  model+: { reasoning_layer: null },
}
