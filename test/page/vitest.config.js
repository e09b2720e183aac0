import {defineConfig} from 'vitest/config';

export default defineConfig({
	test: {
		include: ['test/page/*.browser.js'],
		testTimeout: 120_000,
		hookTimeout: 120_000,
		expect: {poll: {timeout: 30_000}},
	},
});
