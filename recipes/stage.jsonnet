// One stage of the bundled rereader's training. Each goes on at the rate where the last one ended.
(import '../training_config/rereader.jsonnet') + {
  trainer+: { learning_rate_scheduler+: { warmup_steps: 60 } },
  fine_tuning:: {
    trainer+: { optimizer+: { parameter_groups: [] }, learning_rate_scheduler+: { warmup_steps: 20 } },
  },
}
