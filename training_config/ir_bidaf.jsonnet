// IR-BiDAF (Dhoot and Gupta), with the paper's vectors, sizes and schedule.
local architectures = import 'lib/architectures.libsonnet';
local embedders = import 'lib/embedders.libsonnet';

architectures.ir_bidaf(embedding=embedders.fasttext_crawl, hidden_size=200)
