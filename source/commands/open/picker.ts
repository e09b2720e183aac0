import type {SourceFile} from '../../base/position.js';
import {catalogueOf, type CatalogueEntry} from '../../scenario/course/catalogue.js';
import {inScenario} from '../../scenario/place-errors.js';
import {openScenario} from '../../session/lesson/open.js';
import {openPicker, returnTo} from '../../session/lesson/picker.js';
import {showPicker} from '../../terminal/show-picker.js';
import type {ScreenOptions} from '../../terminal/with-terminal.js';
import type {CommandContext} from '../context.js';
import {showSession} from './show-session.js';
import type {Arguments} from '../arguments/parse-arguments.js';

/** The picker, and each scenario that is chosen from it, until the user quits. */
export async function pick(
	files: readonly SourceFile[],
	args: Arguments,
	context: CommandContext,
	screen: ScreenOptions,
): Promise<number> {
	const open = async (entry: CatalogueEntry) => {
		const {readAgain, scenarioWithFlags} = await import('../arguments/read-scenario.js');
		// Its author may have mended it since the list was made.
		const file = readAgain(entry.file, context.machine);
		return inScenario(file, () => {
			const scenario = scenarioWithFlags(file, args, context);
			return {scenario, session: openScenario(scenario, true)};
		});
	};

	const visit = async (opening = openPicker(catalogueOf(files))): Promise<number> => {
		const {picker, chosen, exitCode} = await showPicker(opening, screen, open);
		if (!chosen) {
			return exitCode;
		}

		const left = await showSession(chosen.session, screen, chosen.scenario);
		const {request} = left.session;
		return request?.kind === 'picker' ? visit(returnTo(picker, request.isDone)) : left.exitCode;
	};

	return visit();
}
