import {fileURLToPath} from 'node:url';
import {defineConfig} from 'vitest/config';

const quickWidth = fileURLToPath(new URL('tools/fast-ink/string-width.js', import.meta.url));

/** Source measures text as it does in the bundle. Tests, and Ink, keep the library itself. */
const widthAsBundled = {
	name: 'width-as-bundled',
	enforce: 'pre',
	resolveId: (name, importer) =>
		name === 'string-width' && importer?.includes('/source/') ? quickWidth : undefined,
};

export default defineConfig({
	plugins: [widthAsBundled],
	test: {
		include: ['test/**/*.test.js'],
		maxWorkers: '100%',
		testTimeout: 60_000,
	},
});
