import {ansibleAsJson} from '../../explain/ansible-in-use.js';
import type {Timeline} from '../../timeline/timeline.js';
import type {InputError} from '../../base/input-error.js';
import {formatPosition} from '../../base/position.js';
import {printableJson} from '../run/json.js';
import {maskAssignments} from '../../secrets/free-text.js';
import {quotedLine, refusalSummary, type ReportedFinding, type CheckReport} from './report.js';

function findingOf(finding: ReportedFinding, healthy: Timeline): Record<string, unknown> {
	const {
		id,
		kind,
		title,
		triggers,
		lines,
		hosts,
		reproduce,
		why,
		fix,
		assumptions,
		faults,
		mostHosts,
	} = finding;
	return {
		id,
		kind,
		title,
		triggers: triggers.map(({fault, task, at}) => ({fault, task, at: formatPosition(at)})),
		lines: lines.map(({at, role}) => ({
			at: formatPosition(at),
			role,
			text: quotedLine(healthy, at),
		})),
		hosts: hosts.map(({name}) => name),
		reproduce,
		why:
			assumptions.length > 0 ? `${why} This is only possible, as it rests on an assumption.` : why,
		fix: `${fix} The catch: ${finding.catch}`,
		possible: assumptions.length > 0,
		assumptions,
		faults,
		mostHosts,
		note: finding.note ?? null,
		accepted: finding.isAccepted,
		outgrown: finding.outgrown,
		failsBuild: finding.failsBuild,
	};
}

export const findingsAsJson = ({findings, check}: Pick<CheckReport, 'findings' | 'check'>) =>
	findings.map(finding => findingOf(finding, check.healthy));

export function checkAsJson({
	check: {healthy, faultsTried, questioning, slices},
	findings,
	caveats,
	status,
	summary,
	exitCode,
}: CheckReport): string {
	return `${printableJson({
		status,
		exitCode,
		summary,
		...ansibleAsJson(healthy),
		caveats,
		faultsTried,
		guessesTurned: questioning!.turns.length,
		findings: findings.map(finding => findingOf(finding, healthy)),
		slices: slices.map(({args, verdict, why, addTag}) => ({
			args,
			verdict,
			why,
			addTag,
		})),
	})}\n`;
}

export function refusalAsJson(error: InputError): string {
	const {message, at, hint, exitCode} = error;
	return `${printableJson({
		status: 'unreadable',
		exitCode,
		summary: refusalSummary(error),
		error: {
			message: maskAssignments(message),
			at: at && formatPosition(at),
			hint: hint && maskAssignments(hint),
		},
	})}\n`;
}
