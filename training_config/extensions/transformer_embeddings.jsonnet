// Today's counterpart of ELMo: a small frozen transformer. The archive needs that model to load.
local embedders = import '../lib/embedders.libsonnet';

(import '../ir_bidaf.jsonnet') + { embedding:: embedders.transformer() }
