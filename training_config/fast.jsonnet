// A small IR-BiDAF that trains in minutes on a CPU.
local architectures = import 'lib/architectures.libsonnet';
local embedders = import 'lib/embedders.libsonnet';

architectures.fast(embedding=embedders.word_pieces(), hidden_size=64)
