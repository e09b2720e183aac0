/** Top to bottom: a layer imports only from those after it. */
const layers = [
	'commands',
	'screencast',
	'terminal',
	'disk',
	'ui',
	'session',
	'scenario',
	'check',
	'explain',
	'timeline',
	'pairs',
	'setup',
	'engine',
	'project',
	'template',
	'yaml',
	'base',
];

const isBelow = (layer, other) => layers.indexOf(layer) > layers.indexOf(other);

function forbiddenImports(layer) {
	const patterns = layers
		.filter(other => isBelow(layer, other))
		.map(above => ({regex: `^(\\.\\./)+${above}/`, message: `${layer}/ sits below ${above}/.`}));

	if (isBelow(layer, 'ui')) {
		patterns.push({regex: '^(react|ink)($|/)', message: 'Nothing below ui/ imports React.'});
	}

	if (isBelow('engine', layer)) {
		patterns.push({
			regex: String.raw`^(\.\./)+engine/(?!index\.js$)`,
			message: 'The engine has one entry: engine/index.ts.',
		});
	}

	return patterns;
}

const layerRules = layers.map(layer => ({
	files: [`source/${layer}/**`],
	rules: {'no-restricted-imports': ['error', {patterns: forbiddenImports(layer)}]},
}));

const config = [
	{
		rules: {
			// Ansible's and Jinja's own names are snake_case.
			camelcase: 'off',
			// Comments often open with a keyword such as run_once.
			'capitalized-comments': 'off',
		},
	},
	{
		// Given these rules, JavaScript files would need a TypeScript project too.
		files: ['**/*.{ts,tsx}'],
		rules: {
			// Python's None is null, and undefined means "absent".
			'@typescript-eslint/no-restricted-types': 'off',
			// As camelcase, above.
			'@typescript-eslint/naming-convention': 'off',
			'@typescript-eslint/switch-exhaustiveness-check': [
				'error',
				{considerDefaultExhaustiveForUnions: true},
			],
		},
	},
	...layerRules,
	{prettier: true},
];

export default config;
