// Dhoot and Gupta's future work: in the reasoning rounds, a word may not attend to itself.
(import '../ir_bidaf.jsonnet') + {
  model+: { reasoning_layer+: { encoder+: { attend_to_self: false } } },
}
