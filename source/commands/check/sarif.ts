import path from 'node:path';
import {pathToFileURL} from 'node:url';
import type {Invocation, Location, Log, ReportingDescriptor, Result} from 'sarif';
import manifest from '../../../package.json' with {type: 'json'};
import {findingRules} from '../../check/findings/index.js';
import {sliceMeanings} from '../../check/slices/slice-verdicts.js';
import {asTyped} from '../../explain/command-line.js';
import {joinSentences} from '../../explain/words.js';
import type {InputError} from '../../base/input-error.js';
import type {Position} from '../../base/position.js';
import {printableJson} from '../run/json.js';
import type {ReportedFinding, CheckReport} from './report.js';

const rules: ReportingDescriptor[] = [
	...findingRules.map(({kind, meaning}) => [kind, meaning] as const),
	...Object.entries(sliceMeanings).map(([verdict, text]) => [`slice-${verdict}`, text] as const),
].map(([id, text]) => ({id, shortDescription: {text}}));

/** SARIF reads braces as placeholders, and square brackets as links. */
const messageOf = (text: string) => ({
	text: text.replaceAll(/[{}]/g, '$&$&').replaceAll(/[[\]]/g, String.raw`\$&`),
});

function locationOf({file, line}: Position, folder: string): Location {
	const uri = path
		.relative(folder, file.path)
		.split(path.sep)
		.map(part => encodeURIComponent(part))
		.join('/');
	return {
		physicalLocation: {artifactLocation: {uri, uriBaseId: 'SRCROOT'}, region: {startLine: line}},
	};
}

function resultOf(finding: ReportedFinding, folder: string): Result {
	const {
		id,
		kind,
		title,
		why,
		fix,
		reproduce,
		assumptions,
		lines: [first, ...others],
		isAccepted,
		failsBuild,
	} = finding;
	return {
		ruleId: kind,
		level: failsBuild ? 'error' : 'warning',
		message: messageOf(
			joinSentences([
				`${assumptions.length > 0 ? 'Possible: ' : ''}${title}.`,
				why,
				`Fix: ${fix} The catch: ${finding.catch}`,
				reproduce.length > 0 && `To reproduce it, add to rollscope run: ${asTyped(reproduce)}`,
			]),
		),
		locations: [locationOf(first!.at, folder)],
		relatedLocations: others.map(({at, role}, index) => ({
			id: index + 1,
			...locationOf(at, folder),
			message: {text: role},
		})),
		partialFingerprints: {'rollscope/v1': id},
		suppressions: isAccepted ? [{kind: 'external', status: 'accepted'}] : [],
		properties: {hosts: finding.hosts.map(({name}) => name), reproduce, assumptions},
	};
}

function logOf(invocation: Invocation, results: Result[] | undefined, folder: string): string {
	const log: Log = {
		$schema: 'https://json.schemastore.org/sarif-2.1.0.json',
		version: '2.1.0',
		runs: [
			{
				tool: {driver: {name: manifest.name, version: manifest.version, rules}},
				originalUriBaseIds: {SRCROOT: {uri: pathToFileURL(path.join(folder, path.sep)).href}},
				invocations: [invocation],
				results,
			},
		],
	};
	return `${printableJson(log)}\n`;
}

export function checkAsSarif(
	{check: {slices, healthy}, findings, caveats, exitCode, failOn}: CheckReport,
	folder: string,
): string {
	const ofSlices = slices
		.filter(({verdict}) => verdict !== 'completes')
		.map(({args, verdict, why, at}): Result => ({
			ruleId: `slice-${verdict}`,
			level: failOn.has(verdict) ? 'error' : 'note',
			message: messageOf(`With ${asTyped(args)}: ${why}`),
			locations: [locationOf(at ?? healthy.project.plays[0]!.at, folder)],
		}));
	const invocation: Invocation = {
		executionSuccessful: !caveats.some(({kind}) => kind === 'unhealthy'),
		exitCode,
		toolExecutionNotifications: caveats.map(({text}) => ({
			level: 'warning',
			message: messageOf(text),
		})),
	};
	return logOf(
		invocation,
		[...findings.map(finding => resultOf(finding, folder)), ...ofSlices],
		folder,
	);
}

/** With no `results` at all, a reader knows not to close the alerts of earlier runs. */
export function refusalAsSarif({message, hint, at, exitCode}: InputError, folder: string): string {
	const notification = {
		level: 'error' as const,
		message: messageOf(joinSentences([message, hint])),
		locations: at ? [locationOf(at, folder)] : [],
	};
	return logOf(
		{executionSuccessful: false, exitCode, toolExecutionNotifications: [notification]},
		undefined,
		folder,
	);
}
