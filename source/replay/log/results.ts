import {cached} from '../../base/cached.js';
import type {Status} from '../../engine/index.js';
import type {LoggedResult} from './logged-run.js';

/** A loop can have any number of items, and the screen has room for a few. */
export const mostItems = 50;

/** Past this many different results, a log is about something else than its loops' labels. */
const mostRemembered = 100_000;

/** Of a loop's items, the one furthest along this list decides for the host. */
const severity: readonly Status[] = ['skipped', 'ok', 'changed', 'failed', 'unreachable'];

export const isLoss = ({status}: Pick<LoggedResult, 'status'>): boolean =>
	status === 'failed' || status === 'unreachable';

export const hasChanged = ({status, changed}: LoggedResult): boolean =>
	status === 'changed' || changed === true;

function joined(earlier: LoggedResult, later: LoggedResult, keepsItems: boolean): LoggedResult {
	const isWorse = severity.indexOf(later.status) > severity.indexOf(earlier.status);
	const worst = isWorse ? later : earlier;
	const items = keepsItems ? [...(earlier.items ?? []), ...(later.items ?? [])] : earlier.items;
	const delegates = new Set([...(earlier.delegates ?? []), ...(later.delegates ?? [])]);
	const culprit = [earlier, later].find(result => isLoss(result))?.delegates?.at(-1);
	if (culprit !== undefined) {
		delegates.delete(culprit);
		delegates.add(culprit);
	}

	const included = earlier.included ?? later.included;
	const count = (earlier.included?.count ?? 0) + (later.included?.count ?? 0);
	return {
		...worst,
		changed: isLoss(worst) && (hasChanged(earlier) || hasChanged(later)),
		items,
		delegates: delegates.size > 0 ? [...delegates].slice(-mostItems) : undefined,
		included: included && {name: included.name, count},
	};
}

/** Makes equal results one object, so that a large log costs a pointer for each of its lines. */
export class ResultPool {
	private readonly known = new Map<string, LoggedResult>();
	private readonly joins = new Map<LoggedResult, Map<LoggedResult, LoggedResult>>();
	private joinCount = 0;

	/** Whether a log has so many different results that details of no consequence should go. */
	get isCrowded(): boolean {
		return this.known.size >= mostRemembered / 10;
	}

	share(result: LoggedResult): LoggedResult {
		const isBare = !isLoss(result) && !(result.items ?? result.delegates ?? result.included);
		if (isBare) {
			return cached(this.known, result.status, () => ({status: result.status}));
		}

		if (isLoss(result) && !(result.message ?? result.items ?? result.delegates ?? result.rc)) {
			const {status, changed, handled} = result;
			return cached(this.known, `${status} ${changed} ${handled}`, () => ({
				status,
				changed,
				handled,
			}));
		}

		const isFull = this.known.size >= mostRemembered;
		const key = JSON.stringify(isFull && result.items ? {...result, items: []} : result);
		// Parsing it again also frees its texts from the chunk of the log that they were cut from.
		return cached(this.known, key, () => JSON.parse(key) as LoggedResult);
	}

	/** A host's result after one more line of its loop. */
	join(earlier: LoggedResult, later: LoggedResult): LoggedResult {
		const known = this.joins.get(earlier)?.get(later);
		if (known) {
			return known;
		}

		if (this.joinCount++ >= mostRemembered) {
			return this.share(joined(earlier, later, false));
		}

		const result = joined(earlier, later, (earlier.items?.length ?? 0) < mostItems);
		cached(this.joins, earlier, () => new Map()).set(later, result);
		return result;
	}
}
