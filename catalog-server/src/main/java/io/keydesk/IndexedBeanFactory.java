package io.keydesk;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableListMultimap;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;

/**
 * Finds the beans of Keydesk's own classes in an index. Spring tests every bean for each type that is asked for, which with a thousand
 * beans takes a quarter of the start.
 */
@SuppressWarnings("serial")
final class IndexedBeanFactory extends DefaultListableBeanFactory {
    private static final String OWN_PACKAGES = "io.keydesk.";

    private final Supplier<ImmutableListMultimap<Class<?>, String>> namesByClass = Suppliers.memoize(this::index);

    /** Interfaces are left to Spring, since a factory bean can implement one. So is everything while definitions can still be added. */
    @Override
    public String[] getBeanNamesForType(@Nullable Class<?> type, boolean includeNonSingletons, boolean allowEagerInit) {
        List<String> names = type != null && includeNonSingletons && isConfigurationFrozen()
                ? namesByClass.get().get(type)
                : List.of();
        return names.isEmpty()
                ? super.getBeanNamesForType(type, includeNonSingletons, allowEagerInit)
                : names.toArray(String[]::new);
    }

    private ImmutableListMultimap<Class<?>, String> index() {
        ImmutableListMultimap.Builder<Class<?>, String> names = ImmutableListMultimap.builder();
        for (String name : getBeanDefinitionNames()) {
            Class<?> type = getType(name, /* allowFactoryBeanInit= */ false);
            while (type != null && !type.isInterface() && type.getName().startsWith(OWN_PACKAGES)) {
                names.put(type, name);
                type = type.getSuperclass();
            }
        }
        return names.build();
    }
}
