import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default defineConfig(
  globalIgnores(['build', '**/dist']),
  js.configs.recommended,
  typescript.configs.recommended,
  {
    // Tests and benchmarks hold code for both.
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: {
      // The public functions look past their last parameter, to refuse options that would be ignored there.
      'prefer-rest-params': 'off',
      eqeqeq: ['error', 'smart'],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
    },
  },
);
