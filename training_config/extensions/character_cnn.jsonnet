// Dhoot and Gupta's future work: a character CNN beside the word vectors.
local embedders = import '../lib/embedders.libsonnet';

(import '../ir_bidaf.jsonnet') + { embedding+:: embedders.characters() }
