import {
	choiceType,
	countType,
	flagType,
	listType,
	pathsType,
	textType,
	type ValueType,
} from './value-types.js';

/** One of Ansible's settings. */
export type SettingRule<Value> = {
	/** In ansible.cfg, after its section unless that is `defaults`. The first that is set counts. */
	readonly names: readonly string[];
	/** Likewise in the environment, which wins over the file. */
	readonly variables: readonly string[];
	readonly type: ValueType<Value>;
	/** Its default, as text. `~/.ansible` stands for the setting `home`. */
	readonly fallback: string;
};

/** `names` and `variables` have spaces between them, and the variables lack their `ANSIBLE_`. */
export const settingRule = <Value>(
	names: string,
	variables: string,
	type: ValueType<Value>,
	fallback = '',
): SettingRule<Value> => ({
	names: names.split(' '),
	variables: variables === '' ? [] : variables.split(' ').map(name => `ANSIBLE_${name}`),
	type,
	fallback,
});

/** A setting whose variable is its name in capitals. */
export const plainRule = <Value>(name: string, type: ValueType<Value>, fallback = '') =>
	settingRule(name, name.split('.').at(-1)!.toUpperCase(), type, fallback);

const searchPath = pathsType(':');
const pluginRule = (kind: string) =>
	plainRule(
		`${kind}_plugins`,
		searchPath,
		`~/.ansible/plugins/${kind}:/usr/share/ansible/plugins/${kind}`,
	);

/** The layers of a host's group variables, weakest first. */
const groupLayers = [
	'all_inventory',
	'groups_inventory',
	'all_plugins_inventory',
	'all_plugins_play',
	'groups_plugins_inventory',
	'groups_plugins_play',
] as const;

export const homeRule = plainRule('home', searchPath, '~/.ansible');

/** The settings that a run follows. docs/settings.md lists them. */
export const settingRules = {
	// The course of the run.
	forks: plainRule('forks', countType, '5'),
	strategy: plainRule('strategy', textType, 'linear'),
	anyErrorsFatal: plainRule('any_errors_fatal', flagType),
	forceHandlers: plainRule('force_handlers', flagType),
	errorOnMissingHandler: plainRule('error_on_missing_handler', flagType, 'true'),
	gathering: plainRule('gathering', choiceType('implicit', 'explicit', 'smart'), 'implicit'),
	tags: settingRule('tags.run', 'RUN_TAGS', listType),
	skipTags: settingRule('tags.skip', 'SKIP_TAGS', listType),
	pollInterval: plainRule('poll_interval', countType, '15'),

	// Defaults for keywords.
	noLog: plainRule('no_log', flagType),
	taskTimeout: plainRule('task_timeout', countType, '0'),
	transport: plainRule('transport', textType, 'ssh'),
	remoteUser: plainRule('remote_user', textType),

	// Variables and templates.
	hashBehaviour: plainRule('hash_behaviour', choiceType('replace', 'merge'), 'replace'),
	precedence: plainRule('precedence', listType, groupLayers.join(',')),
	privateRoleVars: plainRule('private_role_vars', flagType),
	injectFactsAsVars: settingRule('inject_facts_as_vars', 'INJECT_FACT_VARS', flagType, 'true'),
	jinja2Extensions: plainRule('jinja2_extensions', listType),
	jinja2Native: plainRule('jinja2_native', flagType),
	allowBrokenConditionals: plainRule('allow_broken_conditionals', flagType),
	varsPlugins: settingRule('vars_plugins_enabled', 'VARS_ENABLED', listType, 'host_group_vars'),
	factCaching: settingRule('fact_caching', 'CACHE_PLUGIN', textType, 'memory'),
	factCachePrefix: settingRule('fact_caching_prefix', 'CACHE_PLUGIN_PREFIX', textType),
	verbosity: plainRule('verbosity', countType, '0'),
	alwaysDiffs: settingRule('diff.always', 'DIFF_ALWAYS', flagType),

	// Reading the playbooks.
	invalidTaskAttributeFailed: plainRule('invalid_task_attribute_failed', flagType, 'true'),
	duplicateKeys: settingRule(
		'duplicate_dict_key',
		'DUPLICATE_YAML_DICT_KEY',
		choiceType('warn', 'error', 'ignore'),
		'warn',
	),
	yamlExtensions: settingRule(
		'yaml_valid_extensions',
		'YAML_FILENAME_EXT',
		listType,
		'.yml,.yaml,.json',
	),
	rolesPath: plainRule(
		'roles_path',
		searchPath,
		'~/.ansible/roles:/usr/share/ansible/roles:/etc/ansible/roles',
	),
	collectionsPath: settingRule(
		'collections_path collections_paths',
		'COLLECTIONS_PATH COLLECTIONS_PATHS',
		searchPath,
		'~/.ansible/collections:/usr/share/ansible/collections',
	),
	filterPlugins: pluginRule('filter'),
	testPlugins: pluginRule('test'),
	lookupPlugins: pluginRule('lookup'),

	// Reading the inventory.
	inventories: plainRule('inventory', pathsType(',')),
	inventoryPlugins: settingRule(
		'inventory.enable_plugins',
		'INVENTORY_ENABLED',
		listType,
		'host_list,script,auto,yaml,ini,toml',
	),
	ignoredInventoryExtensions: settingRule(
		'inventory.ignore_extensions inventory_ignore_extensions',
		'INVENTORY_IGNORE',
		listType,
		'.pyc,.pyo,.swp,.bak,~,.rpm,.md,.txt,.rst,.orig,.cfg,.retry',
	),
	ignoredInventoryPatterns: settingRule(
		'inventory.ignore_patterns inventory_ignore_patterns',
		'INVENTORY_IGNORE_REGEX',
		listType,
	),
	unparsedIsFailed: settingRule(
		'inventory.unparsed_is_failed',
		'INVENTORY_UNPARSED_FAILED',
		flagType,
	),
	anyUnparsedIsFailed: settingRule(
		'inventory.any_unparsed_is_failed',
		'INVENTORY_ANY_UNPARSED_IS_FAILED',
		flagType,
	),
	hostPatternMismatch: plainRule(
		'inventory.host_pattern_mismatch',
		choiceType('warning', 'error', 'ignore'),
		'warning',
	),
	forceValidGroupNames: settingRule(
		'force_valid_group_names',
		'TRANSFORM_INVALID_GROUP_CHARS',
		choiceType('never', 'always', 'ignore', 'silently'),
		'never',
	),
};

export type SettingKey = keyof typeof settingRules;

/** The value of each setting. Paths are absolute. */
export type SettingValues = {
	readonly [Key in SettingKey]: (typeof settingRules)[Key] extends SettingRule<infer Value>
		? Value
		: never;
};

/** The name by which a run, the manual and a scenario know each setting. */
export const settingNames = Object.values(settingRules).map(({names}) => names[0]!);

/** What divides the items of a setting that is a list of paths. */
export const pathSeparatorOf = (name: string): string | undefined =>
	Object.values(settingRules).find(({names}) => names[0] === name)?.type.pathSeparator;
