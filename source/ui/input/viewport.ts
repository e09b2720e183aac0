import type {Viewport} from '../../session/binding.js';
import {openView, type Session} from '../../session/session.js';
import {sceneOf, smallest, type Display} from '../display.js';
import {layOutScreen} from '../layout.js';
import {inside, scrollingOf} from '../pane.js';
import {contains, regionsOf, targetIn} from '../regions.js';

/** What keys and clicks need to know of the screen. It is worked out only when one asks. */
export function viewportOf(session: Session, display: Display): Viewport {
	const roomy = {
		...display,
		columns: Math.max(display.columns, smallest.width),
		rows: Math.max(display.rows, smallest.height),
	};
	const panesOf = (shown: Session) => {
		const scene = sceneOf(shown, roomy);
		return layOutScreen(scene, roomy).panes.map(slot => ({
			slot,
			content: slot.pane(scene, inside(slot)),
		}));
	};

	const hostsIn = (shown: Session) => panesOf(shown).find(({content}) => content.neighbour);
	// Where no pane shows hosts, they are in the order of the main view's grid.
	const hosts = () => (hostsIn(session) ?? hostsIn(openView(session, 'hosts')))?.content;
	return {
		neighbour: (host, direction) => hosts()?.neighbour?.(host, direction),
		mostZoom: () => hosts()?.mostZoom ?? 0,
		targetAt: point => targetIn(regionsOf(sceneOf(session, display), display), point),
		showsHostsAt(point) {
			const found = hostsIn(session);
			return found !== undefined && contains(found.slot, point);
		},
		scrolling() {
			const found = panesOf(session).find(({slot}) => slot.scrolls);
			return found
				? scrollingOf(found.content, inside(found.slot), session.scroll)
				: {top: 0, lastTop: 0, height: 0};
		},
	};
}
