import {cached} from '../../base/cached.js';
import {InputError} from '../../base/input-error.js';
import type {Machine} from '../../base/machine.js';
import type {SourceFile} from '../../base/position.js';
import {catalogueOf, type CatalogueEntry} from '../../scenario/course/catalogue.js';
import {progressKey, type CourseProgress} from '../../scenario/course/progress.js';
import {routeNamed, routesThrough} from '../../scenario/course/routes.js';
import {loadScenario} from '../../scenario/load.js';
import {openTimeline} from '../../timeline/timeline.js';
import {openSession, type Session} from '../session.js';
import {openPicker, type Picker} from './picker.js';

/** A scenario on a project of the user's may take seconds to open, so it gets no picture. */
function previewOf({file}: CatalogueEntry, machine: Machine): Session | undefined {
	try {
		const {setup} = loadScenario(file, machine);
		const {playbooks, files = {}} = setup.sources;
		const isSmall =
			progressKey(file, machine) !== file.path ||
			playbooks.every(name => Object.hasOwn(files, name));
		return isSmall
			? {...openSession(openTimeline({...setup, faults: []})), selected: undefined}
			: undefined;
	} catch (error) {
		if (error instanceof InputError) {
			return undefined;
		}

		throw error;
	}
}

export function resultsOf(
	entries: readonly CatalogueEntry[],
	progress: CourseProgress,
	machine: Machine,
): Picker['results'] {
	return new Map(
		entries.flatMap(entry => {
			const result = progress.get(progressKey(entry.file, machine));
			return result ? [[entry, result]] : [];
		}),
	);
}

/** The picker on some scenarios, with their routes and what the learner has done of them. */
export function coursePicker(
	files: readonly SourceFile[],
	machine: Machine,
	progress: CourseProgress,
	routeName?: string,
): Picker {
	const entries = catalogueOf(files);
	const routes = routesThrough(entries, machine);
	const previews = new Map<CatalogueEntry, Session | undefined>();
	return openPicker(entries, {
		routes,
		route: routeName === undefined ? undefined : routeNamed(routes, routeName),
		results: resultsOf(entries, progress, machine),
		previewOf: entry => cached(previews, entry, () => previewOf(entry, machine)),
	});
}
