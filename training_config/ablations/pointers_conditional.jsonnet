// Gross and Hu, section 4.3.
(import '../downsampled_bidaf.jsonnet') + {
  model+: { pointers: { type: 'conditional' } },
}
