// The paper's model, small enough to learn the sample in seconds.
local architectures = import 'lib/architectures.libsonnet';
local embedders = import 'lib/embedders.libsonnet';
local sample = 'fixtures/sample/';

architectures.ir_bidaf(embedders.word_vectors(sample + 'vectors.txt', size=24), hidden_size=24) + {
  train_data_path: sample + 'train.json#train',
  validation_data_path: sample + 'train.json#held-out',
  data_loader+: { batch_sampler+: { batch_size: 16 } },
  trainer+: { num_epochs: 6, optimizer+: { lr: 0.005 } },
}
