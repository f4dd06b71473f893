package queens;

import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Collection;

/** Usage: QueensDriver CLASS METHOD SIZE... Calls METHOD once for each SIZE, and prints the last result as JSON. */
public final class QueensDriver {
    private QueensDriver() {}

    public static void main(String[] arguments) throws Throwable {
        PrintStream output = System.out;
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        Class<?> owner = Class.forName(arguments[0]);
        Method method = owner.getDeclaredMethod(arguments[1], int.class);
        method.setAccessible(true);
        Object result = null;
        try {
            for (int index = 2; index < arguments.length; index++) {
                Object instance = Modifier.isStatic(method.getModifiers()) ? null : createInstance(owner);
                result = method.invoke(instance, Integer.parseInt(arguments[index]));
            }
        } catch (InvocationTargetException exception) {
            throw exception.getCause();
        }
        StringBuilder json = new StringBuilder();
        appendJson(json, result);
        output.print(json);
        output.flush();
        System.exit(0);
    }

    private static Object createInstance(Class<?> owner) throws ReflectiveOperationException {
        Constructor<?> constructor = owner.getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }

    private static void appendJson(StringBuilder json, Object value) {
        if (value == null || value instanceof Number || value instanceof Boolean) {
            json.append(value);
        } else if (value instanceof String || value instanceof Character) {
            json.append('"');
            for (char symbol : value.toString().toCharArray()) {
                json.append(symbol < ' ' || symbol > '~' || symbol == '"' || symbol == '\\' ? '?' : symbol);
            }
            json.append('"');
        } else if (value instanceof Collection) {
            appendJson(json, ((Collection<?>) value).toArray());
        } else if (value.getClass().isArray()) {
            json.append('[');
            for (int index = 0; index < Array.getLength(value); index++) {
                appendJson(json.append(index > 0 ? "," : ""), Array.get(value, index));
            }
            json.append(']');
        } else {
            appendJson(json.append("{\"type\":"), value.getClass().getSimpleName());
            json.append('}');
        }
    }
}
