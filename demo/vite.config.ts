import { defineConfig, type Plugin } from 'vite';

/**
 * The built page loads only its own files, and compiles the client's kernels. It may connect to
 * whichever servers the user names. server/deploy/nginx/demo.conf sends the same as a header.
 */
const contentSecurityPolicy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: () => [
    {
      tag: 'meta',
      attrs: {
        'http-equiv': 'Content-Security-Policy',
        content:
          "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; connect-src http: https:; base-uri 'none'",
      },
    },
  ],
};

export default defineConfig({
  base: './',
  build: { assetsInlineLimit: 0 },
  plugins: [contentSecurityPolicy],
});
