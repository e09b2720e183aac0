// SARIF 2.1.0, with all that GitHub's "SARIF support for code scanning" marks as required.
import type {Invocation, Log, ReportingDescriptor, Result} from 'sarif';
import manifest from '../../../package.json' with {type: 'json'};
import type {InputError} from '../../base/input-error.js';
import {hexDigest} from '../../base/platform.js';
import type {Position} from '../../base/position.js';
import {findingRules} from '../../check/findings/index.js';
import {sliceMeanings} from '../../check/slices/slice-verdicts.js';
import {asTyped} from '../../explain/command-line.js';
import {noticeInBrief} from '../../explain/notice.js';
import {joinSentences} from '../../explain/words.js';
import type {CommandContext} from '../context.js';
import {printableJson} from '../run/json.js';
import type {CheckReport, ReportedFinding} from './report.js';
import {SarifLocations} from './sarif-locations.js';

const describeRule = (id: string, meaning: string, help: string): ReportingDescriptor => ({
	id,
	name: id,
	shortDescription: {text: meaning},
	fullDescription: {text: meaning},
	help: {text: help},
});

const findingHelp =
	'The message gives the fix, and the flags with which "rollscope run" shows the harm. To live ' +
	'with it, accept the finding with "rollscope check --accepted FILE --accept-all".';
const sliceHelp = 'Give the flags in the message to "rollscope run" to see that partial run.';

const rules = [
	...findingRules.map(({kind, meaning}) => describeRule(kind, meaning, findingHelp)),
	...Object.entries(sliceMeanings).map(([verdict, meaning]) =>
		describeRule(`slice-${verdict}`, meaning, sliceHelp),
	),
	describeRule(
		'not-checked',
		'rollscope could not examine the rollout, so the lack of other alerts means nothing.',
		'Mend what the message names, and run the check again.',
	),
];

/** SARIF reads braces as placeholders, and square brackets as links. */
const escaped = (text: string) =>
	text.replaceAll(/[{}]/g, '$&$&').replaceAll(/[[\]]/g, String.raw`\$&`);

/** GitHub follows an alert from one commit to the next by `primaryLocationLineHash` alone. */
const fingerprintsOf = (id: string) => ({primaryLocationLineHash: `${id}:1`, 'rollscope/v1': id});

const fingerprintsOfWords = (...words: readonly string[]) =>
	fingerprintsOf(hexDigest('sha256', JSON.stringify(words)).slice(0, 12));

function findingResult(finding: ReportedFinding, places: SarifLocations, top: Position): Result {
	const {id, kind, title, why, fix, reproduce, assumptions, lines, failsBuild} = finding;
	const inside = lines.filter(({at}) => places.isInside(at));
	const passingLevel = finding.note ? 'note' : 'warning';
	const related = inside.slice(1);
	const text = joinSentences([
		`${assumptions.length > 0 ? 'Possible: ' : ''}${title}.`,
		why,
		`Fix: ${fix} The catch: ${finding.catch}`,
		reproduce.length > 0 && `To reproduce it, add to rollscope run: ${asTyped(reproduce)}`,
	]);
	// GitHub shows a related location only where the message links to it.
	const links = related.map(({role}, index) => `[${role}](${index + 1})`).join(', ');
	return {
		ruleId: kind,
		level: failsBuild ? 'error' : passingLevel,
		message: {text: escaped(text) + (links && `\nRelated lines: ${links}.`)},
		locations: [places.of(inside[0]?.at ?? top)],
		relatedLocations: related.map(({at, role}, index) => ({
			id: index + 1,
			...places.of(at),
			message: {text: role},
		})),
		partialFingerprints: fingerprintsOf(id),
		properties: {hosts: finding.hosts.map(({name}) => name), reproduce, assumptions},
	};
}

/** An upload with no results closes every alert, and so would pass for a clean check. */
const notChecked = (text: string, locations: Result['locations']): Result => ({
	ruleId: 'not-checked',
	level: 'error',
	message: {text: escaped(text)},
	locations,
	partialFingerprints: fingerprintsOfWords('not-checked'),
});

function logOf(invocation: Invocation, results: Result[], places: SarifLocations): string {
	const log: Log = {
		$schema: 'https://json.schemastore.org/sarif-2.1.0.json',
		version: '2.1.0',
		runs: [
			{
				tool: {driver: {name: manifest.name, version: manifest.version, rules}},
				originalUriBaseIds: places.bases,
				invocations: [invocation],
				results,
			},
		],
	};
	return `${printableJson(log)}\n`;
}

export function checkAsSarif(report: CheckReport, context: CommandContext): string {
	const {check, findings, caveats, exitCode, failOn, summary} = report;
	const {plays, sources} = check.healthy.project;
	const top = plays[0]?.at;
	const places = new SarifLocations(context, top?.file.path);
	const atTop = top ? places.of(top) : places.ofFile(sources.playbooks[0]!);

	// GitHub pays no heed to `suppressions`, so only leaving a finding out closes its alert.
	const ofFindings = findings
		.filter(({isAccepted}) => !isAccepted)
		.map(finding => findingResult(finding, places, top!));
	const ofSlices = check.slices
		.filter(({verdict}) => verdict !== 'completes')
		.map(({args, verdict, why, at}): Result => ({
			ruleId: `slice-${verdict}`,
			level: failOn.has(verdict) ? 'error' : 'note',
			message: {text: escaped(`With ${asTyped(args)}: ${why}`)},
			locations: [at && places.isInside(at) ? places.of(at) : atTop],
			partialFingerprints: fingerprintsOfWords(verdict, ...args),
		}));
	const isExamined =
		check.healthy.ending!.exitCode === 0 && !caveats.some(({kind}) => kind === 'nothing-tried');
	const invocation: Invocation = {
		executionSuccessful: isExamined,
		exitCode,
		toolExecutionNotifications: caveats.map(({text}) => ({
			level: 'warning',
			message: {text: escaped(text)},
		})),
	};
	const ofFailure = isExamined
		? []
		: [notChecked(joinSentences([summary, ...caveats.map(({text}) => text)]), [atTop])];
	return logOf(invocation, [...ofFailure, ...ofFindings, ...ofSlices], places);
}

export function refusalAsSarif(error: InputError, context: CommandContext, playbook = '.'): string {
	const {at, exitCode} = error;
	const places = new SarifLocations(context, playbook);
	const text = noticeInBrief(error);
	const locations = [at && places.isInside(at) ? places.of(at) : places.ofFile(playbook)];
	const notification = {level: 'error' as const, message: {text: escaped(text)}, locations};
	return logOf(
		{executionSuccessful: false, exitCode, toolExecutionNotifications: [notification]},
		[notChecked(`Nothing was checked. ${text}`, locations)],
		places,
	);
}
