import {usageError} from '../../setup/fault-flags.js';
import {formatNotice} from '../../explain/notice.js';
import {count} from '../../explain/words.js';
import {openTimeline, type Timeline} from '../../timeline/timeline.js';
import {exitCodes, InputError, type Notice} from '../../base/input-error.js';
import type {SourceFile} from '../../base/position.js';
import {printable} from '../../base/printable.js';
import {judgeAttempt} from '../../scenario/course/challenge.js';
import {unmet} from '../../scenario/expectations.js';
import {inScenario} from '../../scenario/place-errors.js';
import type {Scenario} from '../../scenario/scenario.js';
import {playScript} from '../../scenario/course/stage-beats.js';
import type {CommandContext} from '../context.js';
import type {Arguments} from '../arguments/parse-arguments.js';
import {scenarioWithFlags} from '../arguments/read-scenario.js';
import {judgeRepair} from '../../scenario/course/repair.js';
import {printableJson} from './json.js';

/**
 * What a lesson's beats claim that is not so, and a challenge's solution that does not solve it.
 */
function unmetInLesson(scenario: Scenario): Notice[] {
	const {challenge, setup} = scenario;
	const judge = challenge?.repair ? judgeRepair : judgeAttempt;
	const judgement = challenge && judge(challenge, setup, openTimeline(challenge.solution.setup));
	return [
		...playScript(scenario).flatMap(({untrue}) => untrue),
		...(judgement && judgement.kind !== 'won'
			? [{message: `the solution does not win. ${judgement.reason}`}]
			: []),
	];
}

const unmetIn = (scenario: Scenario, timeline: Timeline, playsLesson: boolean) => [
	...unmet(timeline.at(Infinity), scenario.expect),
	...(playsLesson ? unmetInLesson(scenario) : []),
];
const expectsNothing = ({expect, beats, challenge}: Scenario) =>
	expect.length === 0 && !challenge && beats.every(beat => beat.expect.length === 0);
const linesOf = (misses: readonly Notice[]) =>
	misses.flatMap(notice => formatNotice(notice, 'not as expected'));

/**
 * Says where a run is not what its scenario expects. Gives the exit status: Ansible's, or under
 * --expect whether all was as expected.
 */
export function holdToExpectations(
	scenario: Scenario | undefined,
	timeline: Timeline,
	args: Arguments,
	context: CommandContext,
): number {
	const isTest = args.has('expect');
	if (!scenario || (isTest && expectsNothing(scenario))) {
		throw usageError(
			'--expect needs a scenario that has "expect".',
			'The s key saves one from the screen.',
		);
	}

	const misses = unmetIn(scenario, timeline, isTest);
	if (misses.length > 0 || isTest) {
		context.warn(
			misses.length > 0 ? linesOf(misses).join('\n') : 'The outcome is the expected one.',
		);
	}

	return isTest ? Math.min(misses.length, exitCodes.error) : timeline.ending!.exitCode;
}

type ScenarioResult = {
	readonly file: string;
	readonly status: 'as expected' | 'expects nothing' | 'not as expected' | 'does not load';
	readonly lines: readonly string[];
};

function resultOf(file: SourceFile, args: Arguments, context: CommandContext): ScenarioResult {
	try {
		return inScenario(file, () => {
			const scenario = scenarioWithFlags(file, args, context);
			const lines = linesOf(unmetIn(scenario, openTimeline(scenario.setup), true));
			const passed = expectsNothing(scenario) ? 'expects nothing' : 'as expected';
			return {file: file.name, status: lines.length > 0 ? 'not as expected' : passed, lines};
		});
	} catch (error) {
		if (error instanceof InputError) {
			return {file: file.name, status: 'does not load', lines: formatNotice(error)};
		}

		throw error;
	}
}

/**
 * `rollscope run FOLDER`: a line for each scenario. No one exit code of Ansible's stands for them
 * all, so the status is that of --expect.
 */
export async function runFolder(
	files: readonly SourceFile[],
	args: Arguments,
	context: CommandContext,
): Promise<number> {
	const results = files.map(file => resultOf(file, args, context));
	const failures = results.filter(({lines}) => lines.length > 0).length;
	const lines = results.flatMap(({file, status, lines}) => [
		`${status.padEnd(15)}  ${printable(file)}`,
		...lines.map(line => `    ${line}`),
	]);
	const total = `${count(results.length, 'scenario')}, ${failures || 'none'} failed.`;
	const reports = results.map(({file, status, lines}) => ({
		file,
		status,
		message: lines.join('\n'),
	}));
	const text = args.has('json') ? printableJson(reports) : [...lines, '', total].join('\n');
	await context.print([`${text}\n`]);
	return Math.min(failures, exitCodes.error);
}
