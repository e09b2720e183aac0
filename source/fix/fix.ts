import {cached} from '../base/cached.js';
import {InputError} from '../base/input-error.js';
import {Check} from '../check/check.js';
import {describeTrial} from '../check/example-faults.js';
import type {Finding} from '../check/finding.js';
import {finishing, type Work, workOn} from '../check/pausable-work.js';
import {mendSizes, type Mend} from '../mends/mend.js';
import {Draft, type MadeMend} from './draft.js';
import {bringsOtherHarm, harmIn, keyOf, playOf, type Hazard} from './hazards.js';
import {changeInWorkOf, tryMend, type Refusal} from './try-mend.js';

/** Where no release is stated, a mend must hold on this one too, which many systems still ship. */
export const olderRelease = '2.16';

/** The search gives up after this many sweeps, and offers the best that it has proved. */
const mostSweeps = 16;

export type FixOptions = {
	/** Whether a finding would fail the build. */
	failsBuild(finding: Finding): boolean;
	/** Of those, the ones to mend. By default, all. */
	isWanted?(finding: Finding): boolean;
};

/** A draft that sweeps have shown to be rid of some findings, and to have no new one. */
export type Proof = {
	readonly draft: Draft;
	readonly after: Check;
	/** Its check on the older release, where that was needed and the playbook runs there. */
	readonly onOlder?: Check;
};

/** A mend that a sweep has shown to fail, and why, as a clause. */
type Failure = {readonly mend: MadeMend; readonly reason: string};

const nameOf = (hazard: string, mend: string) => `${hazard} ${mend}`;

/** Why no sweep of this run would prove anything of the files, as a clause. */
function whyUnprovable({healthy, caveats}: Check): string | undefined {
	const [keyword] = Object.keys(healthy.setup.options.set ?? {});
	if (keyword !== undefined) {
		return `this run has another ${keyword} than the playbook, which a real run would not`;
	}

	return caveats.some(({kind}) => kind === 'unhealthy')
		? 'the run fails with no fault, so no sweep reaches all of it'
		: undefined;
}

/**
 * Searches for the mends of a finished check. Single runs choose a mend for each finding, and a
 * sweep then judges them together. What it finds is mended in turn, or else the mend that brought
 * it is given up. It works only when asked to, a little at a time.
 */
export class Fix {
	proof: Proof;
	isFinished = false;
	readonly original: Draft;
	/** Each draft has one mend more than the one before. */
	private drafts: Draft[];
	private readonly checks = new Map<string, Check>();
	private current?: Check;
	private hasStartedOver = false;
	/** Why each mend that was tried for a hazard was given up. */
	private readonly refusals = new Map<string, Refusal>();
	/** The mends that a sweep has shown to fail, which are never made again. */
	private readonly banned = new Set<string>();
	private readonly job = this.search();

	constructor(
		readonly before: Check,
		private readonly options: FixOptions,
	) {
		this.original = Draft.of(before.healthy);
		this.drafts = [this.original];
		this.proof = {draft: this.original, after: before};
	}

	/** How many sweeps have been started, and how much of the last is done. */
	get progress(): {sweeps: number; share: number} {
		const {done = 0, total = 0} = this.current?.progress ?? {};
		return {sweeps: this.checks.size, share: done / Math.max(total, 1)};
	}

	/** Works for about that long. True while more is left. */
	work(milliseconds = Infinity): boolean {
		this.isFinished = !workOn(this.job, milliseconds);
		return !this.isFinished;
	}

	/** Why a mend that was tried for a finding was given up. */
	refusalOf(finding: Finding, {name}: Mend): Refusal | undefined {
		return this.refusals.get(nameOf(keyOf(finding), name));
	}

	/** Why none of a finding's mends was tried, as a clause. */
	whyUntried(finding: Finding): string {
		const isUnwanted = this.options.isWanted?.(finding) === false;
		return (
			whyUnprovable(this.before) ??
			(isUnwanted ? 'it was not asked for' : `the search ended after ${this.checks.size} sweeps`)
		);
	}

	private get top(): Draft {
		return this.drafts.at(-1)!;
	}

	private *search(): Work {
		const {original, before, options} = this;
		const start = this.hazardsIn(before, original);
		const isProvable = whyUnprovable(before) === undefined;
		const wanted = start.filter(({finding}) => isProvable && (options.isWanted?.(finding) ?? true));
		const isLeftAlone = ({finding}: Hazard) =>
			start.some(old => keyOf(old.finding) === keyOf(finding) && !wanted.includes(old));

		let pending = wanted;
		while (this.checks.size < mostSweeps) {
			yield* this.mendEach(pending);
			const draft = this.top;
			if (draft === original) {
				return;
			}

			const after = yield* this.check(draft);
			const found = this.hazardsIn(after, draft);
			if (yield* this.mendEach(found.filter(hazard => !isLeftAlone(hazard)))) {
				pending = [];
				continue;
			}

			const failure = this.judge(found, start) ?? (yield* this.proveOnOlder(after, start, found));
			if (failure) {
				this.giveUp(failure);
			} else if (draft === this.top) {
				return;
			}

			pending = failure ? wanted : [];
		}
	}

	/** Sets the proof if the top draft holds on the older release too. It may add a mend instead. */
	private *proveOnOlder(
		after: Check,
		start: readonly Hazard[],
		left: readonly Hazard[],
	): Work<Failure | undefined> {
		const {original, top: draft} = this;
		if (!this.needsOlder()) {
			this.proof = {draft, after};
			return undefined;
		}

		const onOlder = yield* this.check(draft, olderRelease);
		const hasKey = (hazards: readonly Hazard[], {finding}: Hazard) =>
			hazards.some(other => keyOf(other.finding) === keyOf(finding));
		const found = this.hazardsIn(onOlder, draft, olderRelease).filter(each => !hasKey(left, each));
		// What only the older release ever had is not this search's to mend.
		const had =
			found.length > 0 ? this.hazardsIn(yield* this.check(original, olderRelease), original) : [];
		const open = found.filter(hazard => hasKey(start, hazard) || !hasKey(had, hazard));
		if (yield* this.mendEach(open)) {
			return undefined;
		}

		const change = changeInWorkOf(original, draft, olderRelease);
		const failure = change ? {mend: draft.mends.at(-1)!, reason: change} : this.judge(open, []);
		if (!failure) {
			this.proof = {draft, after, onOlder};
		}

		return failure && {...failure, reason: `on Ansible ${olderRelease} ${failure.reason}`};
	}

	/** A playbook that does not run on the older release is not meant for it. */
	private needsOlder(): boolean {
		const {healthy} = this.before;
		const isAssumed = healthy.project.releaseOrigin.kind === 'default';
		try {
			const older = isAssumed ? this.original.runOn(olderRelease) : undefined;
			older?.finish();
			return older?.ending!.exitCode === healthy.ending!.exitCode;
		} catch (error) {
			if (error instanceof InputError) {
				return false;
			}

			throw error;
		}
	}

	/** The first mend that has left its own hazard, or has brought one that was not `allowed`. */
	private judge(found: readonly Hazard[], allowed: readonly Hazard[]): Failure | undefined {
		const {mends} = this.top;
		const isAllowed = ({finding}: Hazard) =>
			allowed.some(
				({finding: old}) => keyOf(old) === keyOf(finding) && !(old.isMild && !finding.isMild),
			);
		for (const hazard of found) {
			const mend = mends.findLast(each => each.hazard === keyOf(hazard.finding));
			if (mend) {
				const {example} = hazard.finding;
				const premise = example ? `if ${describeTrial(example)}` : 'with no fault';
				return {mend, reason: `that harm would still come ${premise}`};
			}

			if (!isAllowed(hazard)) {
				const {kind, title, reason} = hazard.finding;
				const first = this.drafts.findIndex(
					(draft, index) => index > 0 && harmIn(draft, hazard)?.harm.reason === reason,
				);
				return {
					mend: mends[first - 1] ?? mends.at(-1)!,
					reason: `it would bring ${kind}: ${title}`,
				};
			}
		}

		return undefined;
	}

	private giveUp({mend, reason}: Failure): void {
		const name = nameOf(mend.hazard, mend.name);
		this.banned.add(name);
		this.refusals.set(name, {reason, isDisproved: true});
		this.drafts = this.drafts.filter(({mends}) => !mends.includes(mend));
	}

	/** Adds a mend for each hazard that the top draft still has. True if it added any. */
	private *mendEach(hazards: readonly Hazard[]): Work<boolean> {
		const {length} = this.drafts;
		for (const hazard of hazards) {
			const draft = yield* this.smallestMend(hazard);
			if (draft && this.startOverWith(draft.mends.at(-1)!, hazard)) {
				yield* this.mendEach(hazards);
				return true;
			}

			this.drafts.push(...(draft ? [draft] : []));
		}

		return this.drafts.length > length;
	}

	/**
	 * Smaller batches can make earlier mends needless, such as a block that spares batch-mates. So
	 * the first time that they are chosen, the search starts again with them alone. True if it did.
	 */
	private startOverWith({name}: MadeMend, hazard: Hazard): boolean {
		const {original, top} = this;
		const isBatchSize = (mend: {name: string}) => mend.name.startsWith('serial ');
		const isFirst = !this.hasStartedOver && !top.mends.some(mend => isBatchSize(mend));
		if (top === original || !isBatchSize({name}) || !isFirst) {
			return false;
		}

		this.hasStartedOver = true;
		const mend = harmIn(original, hazard)?.advice.mends?.find(each => each.name === name);
		const draft = mend && tryMend(original, original, hazard, mend);
		if (draft instanceof Draft) {
			this.drafts = [original, draft];
		}

		return draft instanceof Draft;
	}

	/** One that brings other harm with it is the last choice, since that needs a mend of its own. */
	private *smallestMend(hazard: Hazard): Work<Draft | undefined> {
		const {original, top} = this;
		const key = keyOf(hazard.finding);
		const play = playOf(hazard.finding);
		const isMade = (name: string) =>
			top.mends.some(made => made.hazard === key && made.name === name && made.play === play);
		const mends = (harmIn(top, hazard)?.advice.mends ?? [])
			.filter(({name}) => !this.banned.has(nameOf(key, name)) && !isMade(name))
			.sort((a, b) => mendSizes.indexOf(a.size) - mendSizes.indexOf(b.size));
		let lastChoice: Draft | undefined;
		for (const mend of mends) {
			if (lastChoice && mend.size === 'costly') {
				break;
			}

			yield;
			const result = tryMend(original, top, hazard, mend);
			if (!(result instanceof Draft)) {
				this.refusals.set(nameOf(key, mend.name), result);
			} else if (bringsOtherHarm(top, result, hazard)) {
				lastChoice ??= result;
			} else {
				return result;
			}
		}

		return lastChoice;
	}

	private hazardsIn({findings}: Check, draft: Draft, release?: string): Hazard[] {
		return findings
			.filter(finding => this.options.failsBuild(finding))
			.map(finding => ({finding, draft, release}));
	}

	private *check(draft: Draft, release?: string): Work<Check> {
		const texts = [...draft.changes.values()].map(({file, after}) => [file.path, after]);
		const options = {...this.before.options, slices: false};
		const key = JSON.stringify([release, texts]);
		this.current = cached(this.checks, key, () => new Check(draft.runOn(release), options));
		yield* finishing(this.current);
		return this.current;
	}
}
