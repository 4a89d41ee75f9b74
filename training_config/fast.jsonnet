// A small IR-BiDAF that trains in minutes on a CPU.
local architectures = import 'lib/architectures.libsonnet';
local embedders = import 'lib/embedders.libsonnet';

local fitting(can_crop, loader) =
  if can_crop then loader
  else { batch_sampler: { type: 'bucket', batch_size: loader.batch_size, sorting_keys: ['passage'] } };

architectures.fast(embedding=embedders.word_pieces(), hidden_size=64) + {
  // The indexer of AllenNLP's transformer gives no row for each word, so its passages stay whole.
  // A config that builds on this one sets the `cropping` loader's keys only where this is true.
  can_crop:: std.all([
    embedder.type != 'pretrained_transformer_mismatched'
    for embedder in std.objectValues(self.embedding.embedders)
  ]),
  data_loader: fitting(self.can_crop, super.data_loader),
  // That transformer would forget what it knows at the other weights' rate. A frozen one has its
  // group too, since an override may thaw it.
  trainer+:
    if self.can_crop then {}
    else { optimizer+: { parameter_groups: [[['transformer_model'], { lr: 0.0001, orthogonalise: false }]] } },
  fine_tuning+:: { data_loader: fitting(self.can_crop, super.data_loader) },
}
