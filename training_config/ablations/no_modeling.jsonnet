// Gross and Hu, section 5, "Bidirectional Attention". Each row of that table adds to the one
// before, so this one lacks the output layer too, and the next is `pointers_independent`.
(import 'pointers_independent.jsonnet') + {
  model+: { modeling_layer: null },
}
