// Dhoot and Gupta, Table 2.
(import 'bidaf_modeling.jsonnet') + {
  embedding:: (import '../lib/embedders.libsonnet').glove_uncased,
}
