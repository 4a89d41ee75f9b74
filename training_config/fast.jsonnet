// A small IR-BiDAF that trains in minutes on a CPU.
local architectures = import 'lib/architectures.libsonnet';
local embedders = import 'lib/embedders.libsonnet';

local transformers(config) = [
  embedder
  for embedder in std.objectValues(config.embedding.embedders)
  if embedder.type == 'pretrained_transformer_mismatched'
];
// The indexer of AllenNLP's transformer gives no row for each word, so its passages stay whole.
local uncropped(config, loader) =
  if transformers(config) == [] then loader
  else { batch_sampler: { type: 'bucket', batch_size: loader.batch_size, sorting_keys: ['passage'] } };

architectures.fast(embedding=embedders.word_pieces(), hidden_size=64) + {
  data_loader: uncropped(self, super.data_loader),
  // A pretrained transformer would forget what it knows at the other weights' rate.
  trainer+:
    if std.any([std.get(x, 'train_parameters', true) for x in transformers(self)])
    then { optimizer+: { parameter_groups: [[['transformer_model'], { lr: 0.0001, orthogonalise: false }]] } }
    else {},
  fine_tuning+:: { data_loader: uncropped(self, super.data_loader) },
}
