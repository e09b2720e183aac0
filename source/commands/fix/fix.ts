import {didYouMean} from '../../base/suggest.js';
import type {Finding} from '../../check/finding.js';
import {writeChanges} from '../../disk/write-changes.js';
import {Fix} from '../../fix/fix.js';
import {patchOf, patchText} from '../../fix/patch.js';
import {describeCost, describeProof, explainUnmended} from '../../fix/proof-words.js';
import {usageError} from '../../setup/fault-flags.js';
import type {Arguments} from '../arguments/parse-arguments.js';
import {examine} from '../check/load-and-check.js';
import {findingsAsJson} from '../check/json.js';
import {readCheckOptions} from '../check/options.js';
import {judgeFinding, reportOn, type CheckReport} from '../check/report.js';
import type {CommandContext} from '../context.js';
import {millisecondsBetweenFrames, progressBar} from '../progress.js';
import {printableJson} from '../run/json.js';
import {proofAsText, shownPatch, summaryOf, type FixReport} from './report.js';

function wantedBy(ids: readonly string[], {findings}: CheckReport): (finding: Finding) => boolean {
	const failing = findings.filter(({failsBuild}) => failsBuild).map(({id}) => id);
	const stray = ids.find(id => !failing.includes(id));
	if (stray !== undefined) {
		throw usageError(
			`No finding that fails the build has the id "${stray}".`,
			didYouMean(stray, failing) ?? '"rollscope check" prints the id beside each title.',
		);
	}

	return ({id}) => ids.length === 0 || ids.includes(id);
}

function searchWithProgress(fix: Fix, context: CommandContext): void {
	const bar = progressBar('Proving', context);
	while (fix.work(millisecondsBetweenFrames)) {
		const {sweeps, share} = fix.progress;
		bar.show(share, sweeps > 0 ? `Proving, sweep ${sweeps}` : 'Choosing mends');
	}

	bar.clear();
}

function fixAsJson(report: FixReport): string {
	const {fix, patch, before, after, isWritten} = report;
	const {draft, onOlder} = fix.proof;
	const isChanged = draft.mends.length > 0;
	const sweeps = isChanged ? [after.check, ...(onOlder ? [onOlder] : [])] : [];
	return `${printableJson({
		patch: patchText(patch),
		patchIsMasked: patch.isMasked,
		written: isWritten,
		before: findingsAsJson(before),
		after: findingsAsJson(after),
		changes: draft.mends.flatMap(({did}) => did),
		sweeps: sweeps.map(({healthy, faultsTried}) => ({
			ansible: healthy.project.release.version,
			faultsTried,
		})),
		proof: isChanged ? describeProof(fix) : [],
		price: isChanged ? describeCost(fix) : [],
		notMended: after.findings
			.filter(({failsBuild}) => failsBuild)
			.map(finding => ({id: finding.id, why: explainUnmended(fix, finding)})),
		caveats: after.caveats,
		summary: summaryOf(report),
		exitCode: after.exitCode,
	})}\n`;
}

/** `rollscope fix`: exits as `check` would once the changes are made. */
export default async function fix(args: Arguments, context: CommandContext): Promise<number> {
	if (args.has('set')) {
		throw usageError(
			'fix proves a change to the playbook as it is written, so it takes no --set.',
			'Write the keyword into the play, or try it with "rollscope check --set".',
		);
	}

	const {check, policy} = await examine(readCheckOptions(args), args, context);
	const before = reportOn(check, policy);
	const isWanted = wantedBy(
		args.all('only').flatMap(list => list.split(',')),
		before,
	);
	const search = new Fix(check, {
		failsBuild: finding => judgeFinding(finding, policy).failsBuild,
		isWanted,
	});
	searchWithProgress(search, context);

	const {draft, after} = search.proof;
	const isWritten = args.has('write') && draft.changes.size > 0;
	if (isWritten) {
		writeChanges(draft);
	}

	const patch = patchOf(draft);
	const report = {fix: search, patch, before, after: reportOn(after, policy), isWritten};
	if (args.has('json')) {
		await context.print([fixAsJson(report)]);
		context.warn(summaryOf(report));
	} else {
		await context.print(
			context.isTerminal ? shownPatch(patch, context.hasColour) : [patchText(patch)],
		);
		context.warn((patch.lines.length > 0 ? '\n' : '') + proofAsText(report));
	}

	return report.after.exitCode;
}
