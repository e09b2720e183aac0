import {cached} from '../base/cached.js';
import {printable} from '../base/printable.js';
import type {Finding} from '../check/finding.js';
import {count} from '../explain/words.js';
import {Fix} from '../fix/fix.js';
import {faultIn, runWith} from '../fix/hazards.js';
import type {Timeline} from '../timeline/timeline.js';
import type {Binding} from './binding.js';
import {openMenu, togglePage} from './overlay.js';
import {withError, type Session} from './session.js';
import {findingIn, isOnSweep, sweepViewOf} from './sweep-view.js';

/** The search for the mend of one finding. */
export type Mending = {readonly finding: Finding; readonly fix: Fix};

const searches = new WeakMap<Finding, Mending>();
const runs = new WeakMap<Mending, readonly [Timeline, Timeline]>();

/** The search for the finding that the sweep's cursor is on. It is kept, like the sweep itself. */
export function mendingOf(session: Session): Mending | undefined {
	const view = sweepViewOf(session);
	const finding = findingIn(view);
	if (!finding || finding.note !== undefined) {
		return undefined;
	}

	const options = {
		failsBuild: ({note}: Finding) => note === undefined,
		isWanted: (other: Finding) => other === finding,
	};
	return cached(searches, finding, () => ({finding, fix: new Fix(view.check, options)}));
}

export const showsMend = ({overlay, view}: Session): boolean =>
	view === 'sweep' && overlay?.kind === 'page' && overlay.name === 'mend';

export const hasMend = (mending?: Mending): boolean =>
	mending !== undefined && mending.fix.isFinished && mending.fix.proof.draft.changes.size > 0;

/** The finding's fault on the playbook as it is, and as mended. */
export const runsAround = (mending: Mending): readonly [Timeline, Timeline] =>
	cached(runs, mending, () => {
		const {finding, fix} = mending;
		const {draft, after} = fix.proof;
		const fault = faultIn(draft, {finding, draft: fix.original});
		const both = [
			runWith(fix.before.healthy, finding.example?.fault),
			runWith(after.healthy, fault),
		] as const;
		for (const run of both) {
			run.finish();
		}

		return both;
	});

function toggleMend(session: Session): Session {
	if (mendingOf(session)) {
		return togglePage(session, 'mend');
	}

	const isNote = findingIn(sweepViewOf(session)) !== undefined;
	return withError(
		session,
		isNote ? 'A note fails no build, so it is not mended.' : 'Choose a finding first.',
	);
}

function askToWrite(session: Session): Session {
	const {changes} = mendingOf(session)!.fix.proof.draft;
	const names = [...changes.values()].map(({file}) => file.name);
	const back = (current: Session) => togglePage({...current, overlay: undefined}, 'mend');
	return openMenu(session, {
		title: `Write the change to ${names.length === 1 ? printable(names[0]!) : count(names.length, 'file')}?`,
		help: 'All of it is written or none, and nothing if a file has changed since it was read.',
		isOffRecord: true,
		items: [
			{label: 'Not now', choose: back},
			{
				label: 'Write it',
				choose: current => ({...current, overlay: undefined, request: {kind: 'write-mend'}}),
			},
		],
	});
}

export const mendBindings: readonly Binding[] = [
	{
		label: 'M',
		help: 'find a mend for the finding, and prove it',
		hint: session =>
			isOnSweep(session) && mendingOf(session) ? {keys: 'M', text: 'mend', rank: 0} : undefined,
		when: session => isOnSweep(session) || showsMend(session),
		actions: {M: toggleMend},
	},
	{
		label: 'W',
		help: 'write that mend to the files',
		hint: {keys: 'W', text: 'write it', rank: 0},
		when: session => showsMend(session) && hasMend(mendingOf(session)),
		actions: {W: askToWrite},
	},
];
