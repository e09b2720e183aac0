import type {Caveat} from '../../check/caveats.js';
import type {Check} from '../../check/check.js';
import type {Finding} from '../../check/finding.js';
import {flagWords} from '../../explain/command-line.js';
import {formatAnswer} from '../../setup/answer-flags.js';
import {formatFault} from '../../setup/fault-flags.js';
import {count, formatNumber, joinSentences} from '../../explain/words.js';
import type {Timeline} from '../../timeline/timeline.js';
import {exitCodes, type InputError} from '../../base/input-error.js';
import type {Position} from '../../base/position.js';
import {printable} from '../../base/printable.js';
import {maskedLines} from '../../secrets/source-lines.js';
import {acceptanceOf, type Accepted} from './accepted.js';

export type ReportedFinding = Finding & {
	readonly isAccepted: boolean;
	/** How its harm has grown since it was accepted. */
	readonly outgrown?: string;
	readonly failsBuild: boolean;
	readonly reproduce: readonly string[];
};

/** A finished check, and what it means for the build. */
export type CheckReport = {
	readonly check: Check;
	readonly findings: readonly ReportedFinding[];
	readonly caveats: readonly Caveat[];
	readonly failOn: ReadonlySet<string>;
	readonly status: 'clean' | 'findings' | 'inconclusive';
	readonly summary: string;
	readonly exitCode: number;
};

/** A line of the playbook, without what no_log hides. */
export const quotedLine = ({project}: Timeline, {file, line}: Position): string =>
	maskedLines(project, file)[line - 1]?.trim() ?? '';

export type Policy = {
	readonly accepted?: Accepted;
	readonly failOn: ReadonlySet<string>;
};

function exitCodeOf(
	{healthy, slices, caveats}: Check,
	findings: readonly ReportedFinding[],
	{failOn}: Policy,
): number {
	const isFailed =
		findings.some(({failsBuild}) => failsBuild) ||
		slices.some(({verdict}) => failOn.has(verdict)) ||
		caveats.some(({kind}) => kind === 'nothing-tried' || failOn.has(kind));
	const own = caveats.some(({kind}) => kind === 'unhealthy')
		? healthy.ending!.exitCode
		: exitCodes.ok;
	return isFailed && healthy.ending!.stop?.rule !== 'error' ? exitCodes.error : own;
}

function tally(findings: readonly ReportedFinding[], tried: string): string {
	const accepted = findings.filter(({isAccepted}) => isAccepted).length;
	const passing = findings.filter(({isAccepted, failsBuild}) => !isAccepted && !failsBuild);
	const notes = passing.filter(({note}) => note !== undefined).length;
	const allowed = passing.length - notes;
	const excused = [
		notes > 0 && count(notes, 'note'),
		accepted > 0 && `${formatNumber(accepted)} accepted`,
		allowed > 0 && `${formatNumber(allowed)} let pass by --fail-on`,
	]
		.filter(Boolean)
		.join(', ');
	const found = findings.length === 0 ? 'No findings' : count(findings.length, 'finding');
	return `${found} in ${tried}${excused ? ` (${excused})` : ''}.`;
}

const doubtWords: Readonly<Record<Caveat['kind'], string>> = {
	'nothing-tried': 'no rollout was examined',
	unhealthy: 'the run fails with no fault',
	'no-drain': 'no drain step was seen to run',
	assumed: 'it rests on guesses that could not be turned over',
};

function summarise(
	{faultsTried, questioning, slices, caveats}: Check,
	findings: readonly ReportedFinding[],
	{accepted}: Policy,
): string {
	const doubts = [...new Set(caveats.map(({kind}) => doubtWords[kind]))].join(', and ');
	const listed = new Set(accepted?.entries.map(({id}) => id));
	const stale = [...listed].filter(id => !findings.some(finding => finding.id === id));
	const turned = questioning!.turns.length;
	const unsound = slices.filter(({verdict}) => verdict !== 'completes').length;
	return joinSentences([
		tally(
			findings,
			count(faultsTried, 'fault') +
				(turned > 0 ? ` and ${count(turned, 'turned guess', 'turned guesses')}` : ''),
		),
		doubts && `${findings.length === 0 ? 'That is inconclusive' : 'There may be more'}: ${doubts}.`,
		slices.length > 0 &&
			`${formatNumber(slices.length - unsound)} of ${count(slices.length, 'slice')} complete.`,
		stale.length > 0 &&
			printable(`Accepted in ${accepted!.file.name} but not found: ${stale.join(', ')}.`),
	]);
}

const flagsToReproduce = ({turn, example}: Finding) => [
	...(turn?.answers ?? []).flatMap(answer => flagWords(formatAnswer(answer))),
	...(example ? flagWords(formatFault(example.fault)) : []),
];

export function judgeFinding(finding: Finding, {accepted, failOn}: Policy): ReportedFinding {
	const acceptance = acceptanceOf(finding, accepted);
	const isChosen = failOn.has(finding.kind) || failOn.has(finding.note ? 'notes' : 'findings');
	return {
		...finding,
		...acceptance,
		failsBuild: isChosen && !acceptance.isAccepted,
		reproduce: flagsToReproduce(finding),
	};
}

export function reportOn(check: Check, policy: Policy): CheckReport {
	const {caveats} = check;
	const {failOn} = policy;
	const findings = check.findings.map(finding => judgeFinding(finding, policy));
	const exitCode = exitCodeOf(check, findings, policy);
	return {
		check,
		findings,
		caveats,
		failOn,
		status: findings.length > 0 ? 'findings' : caveats.length > 0 ? 'inconclusive' : 'clean',
		summary: `${summarise(check, findings, policy)} Exit code ${exitCode}.`,
		exitCode,
	};
}

export const refusalSummary = ({exitCode}: InputError): string =>
	`Nothing was checked: the input could not be read. Exit code ${exitCode}.`;
