import {parseAnswer, parseSetting} from '../../setup/answer-flags.js';
import {faultForms, parseFault, usageError} from '../../setup/fault-flags.js';
import {parseClock, parseVersion} from '../../setup/option-values.js';
import {joinWords} from '../../explain/words.js';
import {noMarks, type Setup} from '../../setup/setup.js';
import {limits} from '../../base/limits.js';
import {didYouMean} from '../../base/suggest.js';
import {factProfiles, type Fault, type RunOptions} from '../../engine/index.js';
import type {CommandContext} from '../context.js';
import {readScenario} from './find-target.js';
import type {Arguments} from './parse-arguments.js';
import {parseFloor} from '../../setup/floors.js';

function readCount(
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
		forks: readCount(args, 'forks'),
		forceHandlers: args.has('force-handlers') || undefined,
		check: args.has('check') || undefined,
		set: args.has('set')
			? {...base.set, ...Object.fromEntries(args.all('set').map(text => parseSetting(text)))}
			: undefined,
		facts: readChoice(args, 'facts', factProfiles),
		ansibleVersion: parseVersion(args.last('ansible-version')),
		clock: parseClock(args.last('clock')),
	};
	return {
		...base,
		...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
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
			? {inventories: args.all('inventory'), hostCount}
			: {};
	const floors = args.all('min-serving').map(text => parseFloor(text));
	return {
		...setup,
		...(args.has('service') && {services: args.all('service')}),
		...(floors.length > 0 && {minServing: [...minServing, ...floors]}),
		...(args.has('drained') && {drained: [...drained, ...args.all('drained')]}),
		sources: {...sources, ...fleet, extraVars: [...sources.extraVars, ...args.all('extra-vars')]},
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
			drain: [...pairs.drain, ...args.all('drain')],
			return: [...pairs.return, ...args.all('return')],
			notPair: [...pairs.notPair, ...args.all('not-pair')],
		},
	};
}

/** The run that a command's arguments ask for. This is the one place that decides what a positional argument names. */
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

	const {machine, folder, files} = context;
	const sources = {
		machine,
		folder,
		files,
		playbooks: args.positionals,
		inventories: [],
		extraVars: [],
	};
	return withFlags(
		{
			sources,
			options: {},
			faults: [],
			answers: [],
			pairs: noMarks,
		},
		args,
	);
}
