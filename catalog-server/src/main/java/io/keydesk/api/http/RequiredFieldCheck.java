package io.keydesk.api.http;

import io.keydesk.core.Failure;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.util.ReflectionUtils;
import org.springframework.validation.Validator;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import org.springframework.web.servlet.mvc.method.annotation.RequestBodyAdviceAdapter;

/**
 * Enforces a request record's types: a field that is not {@code @Nullable} must be there, and no list or map may hold a
 * null.
 */
@ControllerAdvice
class RequiredFieldCheck extends RequestBodyAdviceAdapter implements WebMvcConfigurer {
    /** This check takes the place of bean validation, which Spring would otherwise set up at every start. */
    @Override
    public Validator getValidator() {
        return Validator.forInstanceOf(Object.class, (body, errors) -> {});
    }

    @Override
    public boolean supports(MethodParameter parameter, Type type, Class<? extends HttpMessageConverter<?>> converter) {
        return parameter.getParameterType().isRecord();
    }

    @Override
    public Object afterBodyRead(
            Object body,
            HttpInputMessage input,
            MethodParameter parameter,
            Type type,
            Class<? extends HttpMessageConverter<?>> converter) {
        check(body, "");
        return body;
    }

    private static void check(@Nullable Object value, String path) {
        if (value == null) {
            throw Failure.invalid(
                    path.isEmpty()
                            ? "The request body must be one JSON object."
                            : "The field " + Failure.quote(path.substring(1)) + " is required, and must not be null.");
        } else if (value instanceof List<?> list) {
            for (int i = 0; i < list.size(); i++) {
                check(list.get(i), path + "[" + i + "]");
            }
        } else if (value instanceof Map<?, ?> map) {
            map.forEach((key, item) -> check(item, path + "." + key));
        } else if (value instanceof Record) {
            for (WireField field : WireField.allOf(value.getClass())) {
                Object item = ReflectionUtils.invokeMethod(field.accessor(), value);
                // A field of type Object is free-form JSON, in which null is a value like any other.
                if (item == null ? field.required() : field.accessor().getReturnType() != Object.class) {
                    check(item, path + "." + field.name());
                }
            }
        }
    }
}
