// Dhoot and Gupta, Table 1 and section 3.4.1.
(import 'bidaf_modeling.jsonnet') + {
  model+: { attention: { type: 'multi_head', num_heads: 4 } },
}
