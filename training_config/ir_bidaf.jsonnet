// IR-BiDAF (Dhoot and Gupta), with the paper's vectors, sizes and schedule.
local architectures = import 'lib/architectures.libsonnet';
local embedders = import 'lib/embedders.libsonnet';

architectures.ir_bidaf(embedding=embedders.fasttext_crawl, hidden_size=200) + {
  // Two ways to train faster on a CPU: see the callbacks `cpu_bfloat16` and `tune_cpu`.
  bfloat16:: false,
  save_memory:: true,
  trainer+: {
    callbacks:
      [if c.type == 'tune_cpu' && !$.save_memory then c { save_memory: false } else c for c in super.callbacks]
      + (if $.bfloat16 then [{ type: 'cpu_bfloat16' }] else []),
  },
}
