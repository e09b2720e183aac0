import {formatPosition} from '../../base/position.js';
import {didYouMean} from '../../base/suggest.js';
import {toBoolean} from '../../template/convert.js';
import type {YamlNode} from '../../template/yaml-values.js';
import type {InheritedKeyword, PlayKeyword, Setting} from '../playbook.js';
import {describeNode, parseError, sourceText} from './nodes.js';

const words = (text: string) => text.split(' ');

const everywhere = words(
	'any_errors_fatal become become_exe become_flags become_method become_user ' +
		'check_mode collections connection debugger diff environment ignore_errors ' +
		'ignore_unreachable module_defaults name no_log port remote_user run_once tags ' +
		'throttle timeout vars',
);
const onRoles = [...everywhere, ...words('delegate_facts delegate_to when')];
const onTasks = [
	...onRoles,
	...words(
		'action args async changed_when delay failed_when local_action loop loop_control ' +
			'notify poll register retries until',
	),
];
const onIncludes = words(
	'action args collections debugger ignore_errors loop loop_control name no_log register ' +
		'run_once tags timeout vars when',
);

/** The keywords that each thing takes. */
export const keywordsOf = {
	play: new Set([
		...everywhere,
		...words(
			'fact_path force_handlers gather_facts gather_subset gather_timeout handlers hosts ' +
				'max_fail_percentage order post_tasks pre_tasks roles',
		),
		...words('serial strategy tasks user validate_argspec vars_files vars_prompt'),
	]),
	import_playbook: new Set([
		...everywhere,
		...words('import_playbook ansible.builtin.import_playbook ansible.legacy.import_playbook when'),
	]),
	role: new Set([...onRoles, 'role']),
	"role's meta file": new Set([
		...everywhere,
		...words('allow_duplicates argument_specs dependencies galaxy_info'),
	]),
	block: new Set([...onRoles, ...words('always block notify rescue')]),
	task: new Set(onTasks),
	handler: new Set([...onTasks, 'listen']),
	'dynamic include': new Set(onIncludes),
	'dynamic include among handlers': new Set([...onIncludes, 'listen']),
	loop_control: new Set(
		words('break_when extended extended_allitems index_var label loop_var pause'),
	),
	prompt: new Set(words('confirm default encrypt name private prompt salt salt_size unsafe')),
} as const;

type Owner = keyof typeof keywordsOf;

export const flagKeywords: readonly InheritedKeyword[] = [
	'any_errors_fatal',
	'become',
	'check_mode',
	'delegate_facts',
	'diff',
	'ignore_errors',
	'ignore_unreachable',
	'no_log',
	'run_once',
];

export const inheritedKeywords: readonly InheritedKeyword[] = [
	...flagKeywords,
	'become_method',
	'become_user',
	'connection',
	'delegate_to',
	'environment',
	'notify',
	'port',
	'remote_user',
	'throttle',
	'timeout',
];

export const playKeywords: readonly PlayKeyword[] = [
	...inheritedKeywords,
	'force_handlers',
	'gather_facts',
	'max_fail_percentage',
	'order',
	'serial',
	'strategy',
];

const replacements = new Map([
	['sudo', 'Write "become:" instead.'],
	['sudo_user', 'Write "become_user:" instead.'],
	['sudo_exe', 'Write "become_exe:" instead.'],
	['sudo_flags', 'Write "become_flags:" instead.'],
	['sudo_pass', 'Set the variable ansible_become_password instead.'],
	['su', 'Write "become:" with "become_method: su" instead.'],
	['su_user', 'Write "become_user:" instead.'],
	['always_run', 'Write "check_mode: false" instead.'],
	['accelerate', 'Delete the line.'],
	['first_available_file', 'Write "with_first_found:" instead.'],
	['only_if', 'Write "when:" instead.'],
	['static', 'Write import_tasks for a static include, or include_tasks for a dynamic one.'],
	[
		'include',
		'Write include_tasks or import_tasks instead, or import_playbook for a file of plays.',
	],
]);

export function removalHint(keyword: string): string | undefined {
	const advice = replacements.get(keyword);
	return advice && `Ansible has removed "${keyword}". ${advice}`;
}

/** What to do about a keyword that its owner does not take. */
export function keywordHint(keyword: string, owner: Owner): string | undefined {
	if (owner.startsWith('dynamic include') && keywordsOf.task.has(keyword)) {
		return 'Put it under "apply:" to give it to the included tasks, or use an import.';
	}

	const home = (['task', 'handler', 'block', 'play'] as const).find(other =>
		keywordsOf[other].has(keyword),
	);
	const ifModule =
		owner === 'block' ? 'If it is a module, make it a task in the list under "block:".' : undefined;
	return (
		removalHint(keyword) ??
		(home ? `It belongs on a ${home}.` : (didYouMean(keyword, keywordsOf[owner]) ?? ifModule))
	);
}

export function checkKeyword(key: YamlNode, owner: Owner) {
	const keyword = sourceText(key.value) ?? '';
	if (!keywordsOf[owner].has(keyword)) {
		const article = owner === 'import_playbook' || owner === 'loop_control' ? '' : 'a ';
		throw parseError(
			`"${keyword}" is not a keyword of ${article}${owner}.`,
			key.at,
			keywordHint(keyword, owner),
		);
	}
}

export function checkKeywords(node: YamlNode, owner: Owner) {
	if (!node.entries) {
		throw parseError(`A ${owner} must be a mapping, but this is ${describeNode(node)}.`, node.at);
	}

	for (const {key} of node.entries.values()) {
		checkKeyword(key, owner);
	}
}

const textKeywords = words('name delegate_to connection remote_user become_user become_method');

export function checkTextKeywords(node: YamlNode) {
	const keyword = textKeywords.find(keyword => node.get(keyword)?.parts);
	if (keyword) {
		throw parseError(
			`${keyword} must be text, but this is ${describeNode(node.get(keyword)!)}.`,
			node.get(keyword)!.at,
			'Put it in quotes.',
		);
	}
}

/**
 * Ansible notices a flag that is neither true nor false only when a task under it runs, and fails
 * that task.
 */
export function flagRefusal(node: YamlNode): string | undefined {
	const keyword = flagKeywords.find(
		keyword =>
			typeof node.get(keyword)?.value === 'string' &&
			toBoolean(node.get(keyword)!.value) === undefined,
	);
	return keyword && `${keyword} must be true or false (${formatPosition(node.get(keyword)!.at)}).`;
}

/** The keyword's value, placed at the keyword itself. One that is left empty counts as not set. */
export function readSetting(node: YamlNode, keyword: string): Setting | undefined {
	const entry = node.entries?.get(keyword);
	return entry && entry.node.value !== null
		? {value: entry.node.value, at: entry.key.at}
		: undefined;
}

export function settingsOf<Keyword extends string>(
	node: YamlNode,
	keywords: readonly Keyword[],
): Partial<Record<Keyword, Setting>> {
	const settings: Partial<Record<Keyword, Setting>> = {};
	for (const keyword of keywords) {
		const setting = readSetting(node, keyword);
		if (setting) {
			settings[keyword] = setting;
		}
	}

	return settings;
}
