import type {Notice} from '../../base/input-error.js';
import type {Release} from '../../base/releases/release.js';
import type {Disk} from '../files/cached-files.js';
import type {Host} from '../project.js';
import type {SettingSources} from './setting-sources.js';
import {plainRule, settingRule, settingRules, type SettingRule} from './settings.js';
import {flagType, listType, pathsType, textType} from './value-types.js';

type Circumstances = {
	readonly sources: SettingSources;
	readonly release: Release;
	readonly disk: Disk;
	readonly hosts: readonly Host[];
	/** Whether `--facts` names one. */
	readonly hasFactCache: boolean;
};

type Check = (circumstances: Circumstances) => Notice | undefined;

/** Warns of a setting where `matters` says that its value would change the run. */
const check =
	<Value>(
		rule: SettingRule<Value>,
		matters: (value: Value, circumstances: Circumstances) => boolean,
		consequence: string,
		hint?: string,
	): Check =>
	circumstances => {
		const given = circumstances.sources.given(rule);
		if (!given || !matters(circumstances.sources.valueOf(rule), circumstances)) {
			return undefined;
		}

		const message = `${given.variable ?? given.name} is not followed here. ${consequence}`;
		return {message, at: given.at, hint};
	};

const isOld = ({release}: Circumstances) => release.has('oldTemplating');
const cacheFolder = settingRule(
	'fact_caching_connection',
	'CACHE_PLUGIN_CONNECTION',
	pathsType('\0'),
);

/** A cache of files that holds none of these hosts changes nothing. */
function mayHoldFacts(plugin: string, {sources, disk, hosts}: Circumstances): boolean {
	if (!/(?:^|\.)(?:jsonfile|yaml|pickle)$/.test(plugin)) {
		return !plugin.endsWith('memory');
	}

	const [folder] = sources.valueOf(cacheFolder);
	const prefix = sources.valueOf(settingRules.factCachePrefix);
	const names = new Set(folder === undefined ? [] : disk.list(folder));
	// From 2.19, a file's name also holds the version of its format.
	return hosts.some(({name}) => names.has(prefix + name) || names.has(`${prefix}s1_${name}`));
}

/** The settings that could change a run, and that a simulation does not follow. */
const checks: readonly Check[] = [
	check(
		settingRules.factCaching,
		(plugin, circumstances) => !circumstances.hasFactCache && mayHoldFacts(plugin, circumstances),
		'Hosts start with no facts, where Ansible would have the cached ones.',
		'Give a cache of JSON or YAML files with --facts FOLDER.',
	),
	check(
		plainRule('enable_task_debugger', flagType),
		Boolean,
		'A failed task fails its host, where Ansible would wait at its debugger.',
	),
	check(
		settingRule('error_on_undefined_vars', 'ERROR_ON_UNDEFINED_VARS', flagType),
		(isError, circumstances) => !isError && isOld(circumstances),
		'An undefined variable fails its task, where Ansible would leave the template as text.',
	),
	check(
		settingRules.jinja2Extensions,
		names => names.some(name => name !== 'jinja2.ext.do'),
		'A template that uses any extension but "do" fails.',
	),
	check(
		plainRule('null_representation', textType),
		text => text !== '',
		'A template that gives none is not turned into this text.',
	),
	check(
		settingRule('jinja2.dont_type_filters', 'STRING_TYPE_FILTERS', listType),
		(_, circumstances) => isOld(circumstances),
		"Only Ansible's own list of filters keeps text from being read as a list or a dict.",
	),
	check(
		settingRule('allow_unsafe_lookups', '', flagType),
		(isAllowed, circumstances) => isAllowed && isOld(circumstances),
		'What a lookup gives is never rendered again.',
	),
	check(
		plainRule('allow_embedded_templates', flagType),
		(isAllowed, circumstances) => !isAllowed && !isOld(circumstances),
		'A template inside an expression is rendered, where Ansible would refuse it.',
	),
	check(
		plainRule('playbook_vars_root', textType),
		root => root !== 'top',
		'Only the group_vars and host_vars beside the inventory and the playbook are read.',
	),
	check(
		plainRule('run_vars_plugins', textType),
		moment => moment === 'start',
		"An inventory's group_vars and host_vars rank as they do by default.",
	),
	check(
		settingRules.varsPlugins,
		names => names.some(name => !name.endsWith('host_group_vars')),
		'Variables from any plugin but host_group_vars are missing.',
		'Give those that steer the run with -e.',
	),
	check(
		settingRule('plugin_filters_cfg', '', textType),
		Boolean,
		'A module that this file rejects is still run.',
	),
	check(
		plainRule('collections_on_ansible_version_mismatch', textType),
		reaction => reaction === 'error',
		'A collection that does not support this release is still used.',
	),
];

export const unfollowedSettings = (circumstances: Circumstances): Notice[] =>
	checks.flatMap(each => each(circumstances) ?? []);
