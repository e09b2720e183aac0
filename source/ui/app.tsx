import {useIsScreenReaderEnabled} from 'ink';
import {useSyncExternalStore} from 'react';
import {useInputs} from './input/use-inputs.js';
import {Screen} from './screen.js';
import {SpokenScreen} from './spoken-screen.js';
import type {Store} from './store.js';

/** The live screen: draws the store's session, and sends it what the user does. */
export function App({store}: {readonly store: Store}) {
	const {session, passing, display} = useSyncExternalStore(store.subscribe, store.snapshot);
	useInputs(store);
	const Shown = useIsScreenReaderEnabled() ? SpokenScreen : Screen;
	return <Shown session={passing ?? session} display={display} />;
}
