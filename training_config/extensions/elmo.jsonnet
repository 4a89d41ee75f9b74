// Dhoot and Gupta's future work: ELMo beside the word vectors. The archive needs ELMo's two files.
local embedders = import '../lib/embedders.libsonnet';

(import '../ir_bidaf.jsonnet') + { embedding+:: embedders.elmo() }
