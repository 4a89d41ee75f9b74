// One stage of the bundled rereader's training. rereader.sh gives each its rates.
(import '../training_config/rereader.jsonnet') + {
  trainer+: { learning_rate_scheduler+: { warmup_steps: 60 } },
  fine_tuning:: {
    trainer+: { optimizer+: { parameter_groups: [] }, learning_rate_scheduler+: { warmup_steps: 20 } },
  },
}
