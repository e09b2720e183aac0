import {path} from '../../base/platform.js';
import type {ProjectSources} from '../../project/project.js';
import {findProjectFile} from '../../scenario/project-file/find.js';
import {warnOf} from '../warnings.js';
import {parseAnswer, parseSetting} from '../../setup/answer-flags.js';
import {faultForms, parseFault, usageError} from '../../setup/fault-flags.js';
import {factCacheNamed, parseClock, parseVersion, profileNamed} from '../../setup/option-values.js';
import {joinWords} from '../../explain/words.js';
import {bareSetup, type Setup} from '../../setup/setup.js';
import {limits} from '../../base/limits.js';
import {didYouMean} from '../../base/suggest.js';
import {type Fault, type RunOptions} from '../../engine/index.js';
import type {CommandContext} from '../context.js';
import {parseFloor} from '../../setup/floors.js';
import {readScenario} from './find-target.js';
import type {Arguments} from './parse-arguments.js';

export function readCount(
	args: Arguments,
	flag: string,
	most = Number.MAX_SAFE_INTEGER,
): number | undefined {
	const text = args.last(flag);
	if (
		text !== undefined &&
		!(/^\d+$/.test(text.trim()) && Number(text) >= 1 && Number(text) <= most)
	) {
		throw usageError(
			`--${flag} takes a whole number from 1${most === Number.MAX_SAFE_INTEGER ? ' up' : ` to ${most}`}, not "${text}".`,
		);
	}

	return text === undefined ? undefined : Number(text);
}

export function readChoice<Choice extends string>(
	args: Arguments,
	flag: string,
	choices: readonly Choice[],
): Choice | undefined {
	const text = args.last(flag);
	const choice = choices.find(each => each === text?.toLowerCase());
	if (text !== undefined && !choice) {
		throw usageError(
			`--${flag} takes ${joinWords(choices, 'or')}, not "${text}".`,
			didYouMean(text, choices),
		);
	}

	return choice;
}

function readOptions(args: Arguments, base: RunOptions): RunOptions {
	const tags = (flag: string) =>
		args.has(flag)
			? args
					.all(flag)
					.flatMap(list => list.split(','))
					.map(tag => tag.trim())
			: undefined;
	const given: RunOptions = {
		limit: args.last('limit'),
		tags: tags('tags'),
		skipTags: tags('skip-tags'),
		startAtTask: args.last('start-at-task'),
		connection: args.last('connection'),
		forks: readCount(args, 'forks'),
		forceHandlers: args.has('force-handlers') || undefined,
		check: args.has('check') || undefined,
		set: args.has('set')
			? {...base.set, ...Object.fromEntries(args.all('set').map(text => parseSetting(text)))}
			: undefined,
		facts: args
			.all('facts')
			.map(text => profileNamed(text))
			.findLast(Boolean),
		ansibleVersion: parseVersion(args.last('ansible-version')),
		clock: parseClock(args.last('clock')),
	};
	return {
		...base,
		...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
	};
}

/** Where roles and facts are found. A profile alone takes the place of an earlier fact cache. */
function lookupFlags(sources: ProjectSources, args: Arguments): Partial<ProjectSources> {
	const factCache = args
		.all('facts')
		.map(text => factCacheNamed(text, sources))
		.findLast(Boolean);
	const rolesPath = args.all('roles-path').flatMap(list => list.split(path.delimiter));
	return {
		...(args.has('facts') && (factCache ?? sources.factCache) && {factCache}),
		...(rolesPath.length > 0 && {rolesPath: [...rolesPath, ...(sources.rolesPath ?? [])]}),
	};
}

/** Flags add to a setup's lists, and replace its single values. */
export function withFlags(setup: Setup, args: Arguments): Setup {
	const {sources, options, faults, answers, pairs, minServing = [], drained = []} = setup;
	const hostCount = readCount(args, 'hosts', limits.hosts);
	if (hostCount !== undefined && args.has('inventory')) {
		throw usageError(
			'--hosts stands in for an inventory, so it cannot go with -i.',
			"To run on some of an inventory's hosts, use --limit.",
		);
	}

	const fleet =
		hostCount !== undefined || args.has('inventory')
			? {
					inventories: args.all('inventory'),
					hostCount,
					...(sources.isInventoryImplicit && {isInventoryImplicit: false}),
				}
			: {};
	const marked = new Set(['drain', 'return', 'not-pair'].flatMap(flag => args.all(flag)));
	const unmarked = (tasks: readonly string[]) => tasks.filter(task => !marked.has(task));
	const floors = args.all('min-serving').map(text => parseFloor(text));
	return {
		...setup,
		...(args.has('service') && {services: args.all('service')}),
		...(floors.length > 0 && {minServing: [...minServing, ...floors]}),
		...(args.has('drained') && {drained: [...drained, ...args.all('drained')]}),
		sources: {
			...sources,
			...fleet,
			...lookupFlags(sources, args),
			extraVars: [...sources.extraVars, ...args.all('extra-vars')],
		},
		options: readOptions(args, options),
		faults: [
			...faults,
			...args
				.inOrder(Object.keys(faultForms) as Array<Fault['kind']>)
				.map(([kind, text]) => parseFault(kind, text)),
		],
		answers: [
			...answers,
			...(['assume', 'result', 'fact'] as const).flatMap(flag =>
				args.all(flag).map(text => parseAnswer(flag, text)),
			),
		],
		pairs: {
			drain: [...unmarked(pairs.drain), ...args.all('drain')],
			return: [...unmarked(pairs.return), ...args.all('return')],
			notPair: [...unmarked(pairs.notPair), ...args.all('not-pair')],
		},
	};
}

/**
 * The run that a command's arguments ask for. This is the one place that decides what a positional
 * argument names.
 */
export async function readSetup(args: Arguments, context: CommandContext): Promise<Setup> {
	if (args.positionals.length === 0) {
		throw usageError(
			'Name a playbook or a scenario.',
			'For example: rollscope run site.yml -i hosts.ini',
		);
	}

	const scenario = await readScenario(args, context);
	if (scenario) {
		return scenario.setup;
	}

	return setupOf(args.positionals, args, context);
}

/** The setup of these playbooks with a command's flags. */
export async function setupOf(
	playbooks: readonly string[],
	args: Arguments,
	context: CommandContext,
): Promise<Setup> {
	const setup = await withProjectDefaults(playbooks, args, context);
	if (!args.has('after')) {
		return setup;
	}

	const {readLeftOpen} = await import('../replay/read-replay.js');
	return {...setup, leftOpen: await readLeftOpen(setup, args, context)};
}

/** Whether a command's first argument is a log. Most are YAML files, which costs nothing to see. */
export async function namesLog(
	{positionals: [name]}: Arguments,
	context: CommandContext,
): Promise<boolean> {
	if (name === undefined || /\.ya?ml$/.test(name)) {
		return false;
	}

	const {isLogFile} = await import('../replay/log-file.js');
	return isLogFile(name, context);
}

async function withProjectDefaults(
	playbooks: readonly string[],
	args: Arguments,
	context: CommandContext,
): Promise<Setup> {
	const {machine, folder, files} = context;
	const bare = bareSetup({machine, folder, files, playbooks});
	if (playbooks.length === 0) {
		return withFlags(bare, args);
	}

	const {disk, root, location, exists} = findProjectFile(bare.sources);
	if (!exists || args.has('no-project-file')) {
		return withFlags(bare, args);
	}

	// Only now is the schema library loaded.
	const {withProjectFile} = await import('../../scenario/project-file/load.js');
	const {withApplicableEntries} = await import('../../scenario/project-file/applicable-entries.js');
	const given = withProjectFile(bare, disk.read(location), root);
	const {setup, warnings} = withApplicableEntries(withFlags(given, args));
	warnOf(warnings, context);
	return setup;
}
