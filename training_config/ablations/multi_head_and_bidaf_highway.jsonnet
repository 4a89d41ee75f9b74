// Dhoot and Gupta, Table 1 and section 3.4.3: both attentions, joined by a gate.
(import 'multi_head_and_bidaf_concat.jsonnet') + {
  model+: { attention+: { type: 'highway' } },
}
