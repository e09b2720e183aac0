import {settingRules} from '../project/config/settings.js';
import {path} from '../base/platform.js';
import {printable} from '../base/printable.js';
import {formatAnswer, formatAnswerValue} from '../setup/answer-flags.js';
import {formatFault} from '../setup/fault-flags.js';
import type {Setup} from '../setup/setup.js';
import type {Timeline} from '../timeline/timeline.js';
import {formatFloor} from '../setup/floors.js';
import {setupWithoutSecrets} from './masked-setup.js';

/** A value that starts with a dash would be read as a flag if it stood apart. */
export const flagWords = ([flag, value]: [string, string]): string[] =>
	value.startsWith('-') ? [`${flag}=${value}`] : [flag, value];

/** The arguments of `rollscope run` that give this setup, from its own folder. */
export function toArguments(setup: Setup): string[] {
	const {sources, options, faults, answers, pairs} = setup;
	const each = (flag: string, values: ReadonlyArray<string | number | undefined> = []) =>
		values.flatMap(value => (value === undefined ? [] : flagWords([flag, String(value)])));
	return [
		...sources.playbooks.map(name => (name.startsWith('-') ? `./${name}` : name)),
		...each('-i', sources.inventories),
		...each('--hosts', [sources.hostCount]),
		...each('-e', sources.extraVars),
		...each('--limit', [options.limit]),
		...each('--tags', options.tags?.length ? [options.tags.join(',')] : []),
		...each('--skip-tags', options.skipTags?.length ? [options.skipTags.join(',')] : []),
		...each('--start-at-task', [options.startAtTask]),
		...each('--connection', [options.connection]),
		...each('--forks', [options.forks]),
		...(options.forceHandlers ? ['--force-handlers'] : []),
		...(options.check ? ['--check'] : []),
		...each(
			'--set',
			Object.entries(options.set ?? {}).map(
				([keyword, value]) => `${keyword}=${formatAnswerValue(value)}`,
			),
		),
		...each('--facts', [options.facts, sources.factCache]),
		...each('--roles-path', sources.rolesPath),
		...each('--ansible-version', [options.ansibleVersion]),
		...each('--clock', [options.clock]),
		...each('--drain', pairs.drain),
		...each('--return', pairs.return),
		...each('--not-pair', pairs.notPair),
		...each('--service', setup.services),
		...each(
			'--min-serving',
			setup.minServing?.map(floor => formatFloor(floor)),
		),
		...each('--drained', setup.drained),
		...answers.flatMap(answer => flagWords(formatAnswer(answer))),
		...faults.flatMap(fault => flagWords(formatFault(fault))),
	];
}

/** One word for a POSIX shell. Control codes are spelled out, so that they reach no terminal. */
export function shellWord(word: string): string {
	if (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word)) {
		return word;
	}

	if (printable(word) === word) {
		return `'${word.replaceAll("'", String.raw`'\''`)}'`;
	}

	const spell = (character: string) =>
		[...new TextEncoder().encode(character)]
			.map(byte => `\\${byte.toString(8).padStart(3, '0')}`)
			.join('');
	return `$'${[...word].map(character => (printable(character) === character && !String.raw`'\!`.includes(character) ? character : spell(character))).join('')}'`;
}

export const asTyped = (words: readonly string[]): string =>
	words.map(word => shellWord(word)).join(' ');

/**
 * What the project file gives is not repeated, and a run that dropped some of it does without it.
 */
function argumentsBeyondProjectFile(setup: Setup, masked: Setup): string[] {
	const given = setup.projectFile?.given;
	if (!given) {
		return toArguments(masked);
	}

	const entriesOf = ({answers, pairs, options}: Setup) => [
		...answers,
		...Object.values(pairs).flat(),
		...Object.entries(options).flatMap(([name, value]) => (value === undefined ? [] : `--${name}`)),
	];
	const present = new Set(entriesOf(setup));
	if (!entriesOf(given).every(entry => present.has(entry))) {
		return [...toArguments(masked), '--no-project-file'];
	}

	const extraVars = masked.sources.extraVars.slice(given.sources.extraVars.length);
	const answers = masked.answers.slice(given.answers.length);
	return toArguments({...masked, answers, sources: {...masked.sources, extraVars}});
}

/** The variables that gave a run its settings, which the next shell may not have. */
function environmentOf({setup: {sources}, project: {config}}: Timeline): string[] {
	const named = sources.sealedConfig
		? sources.sealedConfig.file
		: sources.machine.environment.ANSIBLE_CONFIG;
	const variables = config.changed
		.filter(({at}) => !at)
		.map(({key, variable, text}) => [variable ?? settingRules[key].variables[0]!, text] as const);
	const all = new Map([...(named ? [['ANSIBLE_CONFIG', named] as const] : []), ...variables]);
	return [...all].map(([name, text]) => `${name}=${shellWord(text)}`);
}

/** The command that reproduces a run, quoted for the shell. */
export function commandLine(timeline: Timeline, command = 'run'): string {
	const {setup} = timeline;
	const words = argumentsBeyondProjectFile(setup, setupWithoutSecrets(timeline)).map(word =>
		shellWord(word),
	);
	const isHere = path.resolve(setup.sources.folder) === setup.sources.machine.workingFolder;
	return [
		...(isHere ? [] : ['cd', shellWord(path.resolve(setup.sources.folder)), '&&']),
		...environmentOf(timeline),
		'rollscope',
		command,
		...words,
	]
		.filter(Boolean)
		.join(' ');
}
