export default {
  serverExternalPackages: ["stillrun"],
  // The rest only makes the build cheap.
  experimental: { cpus: 1, webpackBuildWorker: false },
  outputFileTracingExcludes: { "**": ["**"] },
  webpack: (config) => ({ ...config, cache: false, optimization: { ...config.optimization, minimize: false } }),
}
