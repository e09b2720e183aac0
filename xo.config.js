/** Top to bottom: a layer imports only from those after it. */
const layers = [
	'commands',
	'screencast',
	'ui',
	'session',
	'scenario',
	'analysis',
	'engine',
	'project',
	'template',
	'base',
];

const layerRules = layers.map((layer, depth) => ({
	files: [`source/${layer}/**`],
	rules: {
		'no-restricted-imports': [
			'error',
			{
				patterns: [
					...layers.slice(0, depth).map(above => ({
						regex: `^(\\.\\./)+${above}/`,
						message: `${layer}/ sits below ${above}/.`,
					})),
					...(depth > layers.indexOf('ui')
						? [{regex: '^(react|ink)($|/)', message: 'Nothing below ui/ imports React.'}]
						: []),
				],
			},
		],
	},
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
