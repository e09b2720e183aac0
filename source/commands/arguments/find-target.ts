import {usageError} from '../../setup/fault-flags.js';
import {cached} from '../../base/cached.js';
import {InputError} from '../../base/input-error.js';
import {findScenario, type Found} from '../../scenario/find.js';
import type {Scenario} from '../../scenario/scenario.js';
import type {CommandContext} from '../context.js';
import type {Arguments} from './parse-arguments.js';

const targets = new WeakMap<Arguments, {found?: Found; scenario?: Scenario}>();

function targetOf(args: Arguments, context: CommandContext) {
	const [word] = args.positionals;
	return cached(targets, args, () => ({
		found: word === undefined ? undefined : findScenario(word, context),
	}));
}

/** The scenario file or the folder of them that a command names, unless it names playbooks. */
export const findTarget = (args: Arguments, context: CommandContext): Found | undefined =>
	targetOf(args, context).found;

/**
 * The one scenario that a command names, with its flags added. Only then is the schema library
 * loaded.
 */
export async function readScenario(
	args: Arguments,
	context: CommandContext,
): Promise<Scenario | undefined> {
	const target = targetOf(args, context);
	const files =
		target.found?.kind === 'folder' ? target.found.files : target.found && [target.found.file];
	if (!files) {
		return undefined;
	}

	if (files.length > 1) {
		throw usageError(
			`${args.positionals[0]} holds ${files.length} scenarios.`,
			`Name one, such as ${files[0]!.name}.`,
		);
	}

	const {scenarioWithFlags} = await import('./read-scenario.js');
	if (!target.scenario) {
		target.scenario = scenarioWithFlags(files[0]!, args, context);
		if (args.has('after')) {
			const {readLeftOpen} = await import('../replay/read-replay.js');
			const leftOpen = await readLeftOpen(target.scenario.setup, args, context);
			target.scenario = scenarioWithFlags(files[0]!, args, context, {leftOpen});
		}
	}

	return target.scenario;
}

/**
 * An error from the run of a command's scenario, pointed at the line of the scenario that led to
 * it.
 */
export async function placeInScenario(error: unknown, args: Arguments): Promise<unknown> {
	const scenario = targets.get(args)?.scenario;
	if (!scenario || !(error instanceof InputError)) {
		return error;
	}

	const {relocate} = await import('../../scenario/place-errors.js');
	return relocate(error, scenario.file);
}
