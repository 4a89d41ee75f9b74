// Downsampled BiDAF (Gross and Hu), with the paper's vectors, sizes and schedule.
local architectures = import 'lib/architectures.libsonnet';
local embedders = import 'lib/embedders.libsonnet';

architectures.downsampled_bidaf(embedding=embedders.glove_uncased, hidden_size=200)
