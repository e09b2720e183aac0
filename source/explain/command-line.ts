import {path} from '../base/platform.js';
import {printable} from '../base/printable.js';
import {mask, type Answer} from '../engine/index.js';
import {pointsAt, refersTo} from '../project/tasks/references.js';
import {isController} from '../project/inventory/roster.js';
import {formatAnswer, formatAnswerValue, parseValue} from '../setup/answer-flags.js';
import {formatFault} from '../setup/fault-flags.js';
import {guardedIn, privatePrompts} from './secrets/secret-names.js';
import type {Setup} from '../setup/setup.js';
import type {Timeline} from '../timeline/timeline.js';

/** A value that starts with a dash would be read as a flag if it stood apart. */
export const flagWords = ([flag, value]: [string, string]): string[] =>
	value.startsWith('-') ? [`${flag}=${value}`] : [flag, value];

/** The arguments of `rollscope run` that give this setup, from its own folder. */
export function toArguments({sources, options, faults, answers, pairs}: Setup): string[] {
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
		...each('--forks', [options.forks]),
		...(options.forceHandlers ? ['--force-handlers'] : []),
		...(options.check ? ['--check'] : []),
		...each(
			'--set',
			Object.entries(options.set ?? {}).map(
				([keyword, value]) => `${keyword}=${formatAnswerValue(value)}`,
			),
		),
		...each('--facts', [options.facts]),
		...each('--ansible-version', [options.ansibleVersion]),
		...each('--clock', [options.clock]),
		...each('--drain', pairs.drain),
		...each('--return', pairs.return),
		...each('--not-pair', pairs.notPair),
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

/** Extra variables without the values that a no_log task reads, whether or not this run got as far as that task. */
function withoutSecrets({project, source}: Timeline, text: string): string {
	const isSecret = (name: string) =>
		source.secretNames.has(name) || guardedIn(project).hasName(name);
	if (/^\s*{/.test(text)) {
		const isHidden = (name: string, value: unknown) =>
			isSecret(name) ||
			name === '__ansible_vault' ||
			(typeof value === 'string' && value.startsWith('$ANSIBLE_VAULT'));
		const hasSecret =
			text.includes('$ANSIBLE_VAULT') ||
			[...text.matchAll(/(\w+)["']?\s*:/g)].some(([, name]) => isSecret(name!));
		const parsed = parseValue(text);
		return hasSecret
			? typeof parsed === 'object'
				? JSON.stringify(parsed, (name, value: unknown) => (isHidden(name, value) ? mask : value))
				: mask
			: text;
	}

	return text.replaceAll(/(?<=^|\s)(\w+)=("[^"]*"|'[^']*'|\S*)/g, (whole, name: string) =>
		isSecret(name) ? `${name}=${mask}` : whole,
	);
}

function withoutSecretAnswer({project, source}: Timeline, answer: Answer): Answer {
	if (answer.kind === 'result') {
		const isGuarded = guardedIn(project).tasks.some(task => refersTo(answer.task, task));
		return isGuarded
			? {
					...answer,
					fields: Object.fromEntries(
						Object.entries(answer.fields).map(([name, value]) => [
							name,
							typeof value === 'boolean' ? value : mask,
						]),
					),
				}
			: answer;
	}

	const isPrivate =
		answer.kind === 'assumption' &&
		privatePrompts(project).some(prompt => pointsAt(answer.at, prompt));
	const text = formatAnswerValue(answer.value);
	return isPrivate || source.redact(text) !== text ? {...answer, value: mask} : answer;
}

/** A run's setup, with secrets left for the user to fill in. */
export function setupWithoutSecrets(timeline: Timeline): Setup {
	const {setup} = timeline;
	// A fault may have kept the run from the task that shows a value to be secret.
	const runs =
		setup.sources.extraVars.length + setup.answers.length > 0 && setup.faults.length > 0
			? [timeline, timeline.withFaults([])]
			: [timeline];
	let {
		answers,
		sources: {extraVars},
	} = setup;
	for (const run of runs) {
		run.finish();
		extraVars = extraVars.map(text => run.source.redact(withoutSecrets(run, text)));
		answers = answers.map(answer => withoutSecretAnswer(run, answer));
	}

	return {...setup, answers, sources: {...setup.sources, extraVars}};
}

/** The command that reproduces a run, quoted for the shell. */
export function commandLine(timeline: Timeline, command = 'run'): string {
	const {setup} = timeline;
	const words = toArguments(setupWithoutSecrets(timeline)).map(word => shellWord(word));
	const isHere = path.resolve(setup.sources.folder) === setup.sources.machine.workingFolder;
	return [
		...(isHere ? [] : ['cd', shellWord(path.resolve(setup.sources.folder)), '&&']),
		'rollscope',
		command,
		...words,
	]
		.filter(Boolean)
		.join(' ');
}

/** The `--limit` that reruns the stranded hosts and those never reached. Past `most` of them, it is too long to paste. */
export function rerunLimit(timeline: Timeline, most = 200): string | undefined {
	const end = timeline.at(Infinity);
	const hosts = timeline.fleet.filter(
		host => end.stateOf(host) === 'stranded' || end.stateOf(host) === 'pending',
	);
	if (hosts.length === 0 || hosts.length > most) {
		return undefined;
	}

	// A limit that left the controller out would skip its plays, which often prepare the rollout.
	const controllers = timeline.plays
		.flatMap(play => (play.hosts.length === 1 ? play.hosts : []))
		.filter(host => isController(host));
	const names = [...new Set([...hosts, ...controllers])].map(({name}) => name);
	// With a comma, Ansible does not split the pattern at colons or spaces.
	const pattern = names.join(',');
	return `--limit ${shellWord(names.length === 1 && /[\s:]/.test(pattern) ? `${pattern},` : pattern)}`;
}
